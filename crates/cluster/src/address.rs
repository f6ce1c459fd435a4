//! Where the server is and how to log in, by the conventions of NATS's own tools.

use std::time::Duration;

use async_nats::{ConnectOptions, ServerAddr};
use base::{Error, Result, refuse};

/// How long the server gets to accept a connection or to answer a request.
pub const TIMEOUT: Duration = Duration::from_secs(5);
const MAX_NODE_NAME_BYTES: usize = 48;

/// The address of a server, or of several that form one NATS cluster.
///
/// It has neither `Debug` nor `Display`, so that its secrets cannot be printed by mistake.
#[derive(Clone)]
pub struct Address {
    /// The URLs without any user, password or token, separated by commas.
    pub public: String,
    pub(super) servers: Vec<ServerAddr>,
    /// `user:password`, or a token. It serves for all the servers.
    secret: Option<String>,
}

impl Address {
    /// Reads a URL, or several separated by commas. One without a scheme has that of the one before.
    pub fn parse(urls: &str) -> Result<Self> {
        let mut public = Vec::new();
        let mut servers = Vec::new();
        let mut secrets = Vec::new();
        for url in split_at_schemes(urls) {
            let (scheme, rest) = url.split_once("://").unwrap_or(("nats", url));
            let (secret, hosts) = match rest.rsplit_once('@') {
                Some((secret, hosts)) => (Some(secret), hosts),
                None => (None, rest),
            };
            secrets.extend(secret);
            for host in hosts.trim_end_matches(',').split(',').map(str::trim) {
                let url = format!("{}://{}", scheme.to_lowercase(), host.trim_end_matches('/'));
                let is_plain = !host.is_empty() && !host.contains(['?', '#']) && !url.starts_with("ws");
                let Some(server) = url.parse().ok().filter(|_| is_plain) else {
                    refuse!(
                        "--cluster: write nats://HOST:PORT or tls://HOST:PORT, or several with commas between"
                    );
                };
                servers.push(server);
                public.push(url);
            }
        }
        if secrets.iter().any(|secret| *secret != secrets[0]) {
            refuse!("--cluster: the servers of a list share one login; give it once");
        }
        Ok(Self {
            public: public.join(","),
            servers,
            secret: secrets.first().map(|&secret| secret.to_owned()),
        })
    }

    /// The options to connect with, including any credentials that the environment names.
    pub(super) async fn options(&self) -> Result<ConnectOptions> {
        let unreadable = |name: &str| Error::input(format!("cannot read the file that {name} names"));
        let mut options = ConnectOptions::new()
            .name("playbreed")
            .connection_timeout(TIMEOUT)
            .request_timeout(Some(TIMEOUT))
            .ping_interval(TIMEOUT)
            .client_capacity(64)
            .no_echo()
            .reconnect_delay_callback(|attempts| {
                Duration::from_millis(250 * attempts.saturating_sub(1).min(4) as u64)
            });
        options = self.with_login(options);
        if let Some(path) = variable("NATS_CREDS") {
            options = options.credentials_file(path).await.map_err(|_| unreadable("NATS_CREDS"))?;
        }
        if let Some(path) = variable("NATS_NKEY") {
            let seed = std::fs::read_to_string(path).map_err(|_| unreadable("NATS_NKEY"))?;
            options = options.nkey(seed.trim().to_owned());
        }
        if let Some(path) = variable("NATS_CA") {
            options = options.add_root_certificates(path.into());
        }
        if let (Some(certificate), Some(key)) = (variable("NATS_CERT"), variable("NATS_KEY")) {
            options = options.add_client_certificate(certificate.into(), key.into());
        }
        Ok(options)
    }

    /// Adds the login from the URL, or else from the environment. A user without a password is a token.
    fn with_login(&self, options: ConnectOptions) -> ConnectOptions {
        let decode = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        if let Some(secret) = &self.secret {
            return match secret.split_once(':') {
                Some((user, password)) => options.user_and_password(decode(user), decode(password)),
                None => options.token(decode(secret)),
            };
        }
        if let Some(user) = variable("NATS_USER") {
            return match variable("NATS_PASSWORD") {
                Some(password) => options.user_and_password(user, password),
                None => options.token(user),
            };
        }
        match variable("NATS_TOKEN") {
            Some(token) => options.token(token),
            None => options,
        }
    }
}

/// Splits a list of URLs only at the commas that a scheme follows, since a password may hold one too.
fn split_at_schemes(mut urls: &str) -> Vec<&str> {
    let begins_with_scheme = |rest: &str| {
        rest.trim_start().split_once("://").is_some_and(|(scheme, _)| scheme.chars().all(char::is_alphabetic))
    };
    let mut pieces = Vec::new();
    while let Some((comma, _)) =
        urls.match_indices(',').find(|&(comma, _)| begins_with_scheme(&urls[comma + 1..]))
    {
        pieces.push(urls[..comma].trim());
        urls = &urls[comma + 1..];
    }
    pieces.push(urls.trim());
    pieces
}

/// An environment variable, unless it is unset or empty.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub(super) fn is_node_name(name: &str) -> bool {
    (1..=MAX_NODE_NAME_BYTES).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// The name that was given, checked, or else this machine's with the number of this process.
pub fn node_name(given: Option<&str>) -> Result<String> {
    let name = match given {
        Some(given) => given.trim().to_lowercase(),
        None => format!("{}-{}", machine_name().to_lowercase(), std::process::id()),
    };
    if !is_node_name(&name) {
        refuse!("--node: a name is up to {MAX_NODE_NAME_BYTES} letters, digits, dashes and underscores");
    }
    Ok(name)
}

/// A name with a number after it, cut short if need be.
pub(super) fn numbered(name: &str, number: u32) -> String {
    let ending = format!("-{number}");
    format!("{}{ending}", &name[..name.len().min(MAX_NODE_NAME_BYTES - ending.len())])
}

/// As much of the host name as suits a node's name.
fn machine_name() -> String {
    #[cfg(unix)]
    let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
    #[cfg(not(unix))]
    let host = std::env::var("COMPUTERNAME").unwrap_or_default();
    host.chars().take_while(|&c| c.is_ascii_alphanumeric() || c == '-').take(32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_servers_keeps_its_login_to_itself() {
        for (urls, public, secret) in [
            ("a:1,b:2,", "nats://a:1,nats://b:2", None),
            ("nats://u:p@a:1, NATS://u:p@b:2/", "nats://a:1,nats://b:2", Some("u:p")),
            ("tls://u:p,q@a,b", "tls://a,tls://b", Some("u:p,q")),
            ("a,tls://token@[::1]:2", "nats://a,tls://[::1]:2", Some("token")),
        ] {
            let address = Address::parse(urls).unwrap();
            assert_eq!((&*address.public, address.secret.as_deref()), (public, secret));
            assert_eq!(Address::parse(public).unwrap().servers, address.servers);
        }
        for urls in ["", ",", "a,,b", "a,ws://b", "nats://u:p@a,nats://u:q@b"] {
            assert!(Address::parse(urls).is_err(), "{urls}");
        }
    }

    #[test]
    fn a_numbered_name_is_still_a_name() {
        assert_eq!(numbered("one", 2), "one-2");
        assert!(is_node_name(&numbered(&"n".repeat(MAX_NODE_NAME_BYTES), 10)));
    }
}
