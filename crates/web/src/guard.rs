//! Keeps other sites' pages out.

use std::net::IpAddr;

/// `host` and `origin` are a request's headers, and `served` is what the server was told to listen on.
///
/// Another site can only reach us under a name of its own, so any plain address is safe.
pub fn admits(host: &str, origin: Option<&str>, served: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()))
        .map_or(host, |(name, _)| name);
    let is_ours = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || ["localhost", served].iter().any(|ours| name.eq_ignore_ascii_case(ours));
    is_ours
        && origin.is_none_or(|origin| {
            origin.strip_prefix("http://").is_some_and(|from| from.eq_ignore_ascii_case(host))
        })
}

#[cfg(test)]
mod tests {
    use super::admits;

    #[test]
    fn only_our_own_names_and_pages_get_in() {
        for host in ["127.0.0.1:8080", "localhost:8080", "[::1]:8080", "[::1]", "desk:8080"] {
            assert!(
                admits(host, None, "desk") && admits(host, Some(&format!("http://{host}")), "desk"),
                "{host}"
            );
            for origin in ["http://other.test", "null", "http://localhost:1"] {
                assert!(!admits(host, Some(origin), "desk"));
            }
        }
        for host in ["", "other.test:8080", "localhost.other.test", "127.0.0.1.other.test:80"] {
            assert!(!admits(host, None, "desk"), "{host}");
        }
    }
}
