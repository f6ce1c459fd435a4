//! Where the server is and how to log in, by the conventions of NATS's own tools.

use std::time::Duration;

use async_nats::{ConnectOptions, ServerAddr};
use base::{Error, Result, refuse};

pub const TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_NODE_NAME: usize = 48;

/// It has neither `Debug` nor `Display`, so that its secrets cannot be printed by mistake.
#[derive(Clone)]
pub struct Address {
    /// The URL without any user, password or token.
    pub public: String,
    /// `user:password`, or a token.
    secret: Option<String>,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        let (scheme, rest) = url.trim().split_once("://").unwrap_or(("nats", url.trim()));
        let (secret, host) =
            rest.rsplit_once('@').map_or((None, rest), |(secret, host)| (Some(secret), host));
        let public = format!("{}://{}", scheme.to_lowercase(), host.trim_end_matches('/'));
        if host.is_empty()
            || host.contains(['?', '#'])
            || public.parse::<ServerAddr>().is_err()
            || scheme.starts_with("ws")
        {
            refuse!("--cluster: write nats://HOST:PORT, or tls://HOST:PORT");
        }
        Ok(Self { public, secret: secret.map(str::to_owned) })
    }

    pub(super) async fn options(&self) -> Result<ConnectOptions> {
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let decode = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let unreadable = |name: &str| Error::input(format!("cannot read the file that {name} names"));
        let mut options = ConnectOptions::new()
            .name("playbreed")
            .connection_timeout(TIMEOUT)
            .request_timeout(Some(TIMEOUT))
            .ping_interval(TIMEOUT)
            .client_capacity(64)
            .reconnect_delay_callback(|attempts| {
                Duration::from_millis(250 * attempts.saturating_sub(1).min(4) as u64)
            });
        let login = match &self.secret {
            Some(secret) => {
                Some(secret.split_once(':').map_or((decode(secret), None), |(user, password)| {
                    (decode(user), Some(decode(password)))
                }))
            }
            None => variable("NATS_USER")
                .map(|user| (user, variable("NATS_PASSWORD")))
                .or(variable("NATS_TOKEN").map(|token| (token, None))),
        };
        options = match login {
            Some((user, Some(password))) => options.user_and_password(user, password),
            Some((token, None)) => options.token(token),
            None => options,
        };
        if let Some(path) = variable("NATS_CREDS") {
            options = options.credentials_file(path).await.map_err(|_| unreadable("NATS_CREDS"))?;
        }
        if let Some(path) = variable("NATS_NKEY") {
            options = options
                .nkey(std::fs::read_to_string(path).map_err(|_| unreadable("NATS_NKEY"))?.trim().to_owned());
        }
        if let Some(path) = variable("NATS_CA") {
            options = options.add_root_certificates(path.into());
        }
        if let (Some(certificate), Some(key)) = (variable("NATS_CERT"), variable("NATS_KEY")) {
            options = options.add_client_certificate(certificate.into(), key.into());
        }
        Ok(options)
    }
}

pub(super) fn is_node_name(name: &str) -> bool {
    (1..=LONGEST_NODE_NAME).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// The name that was given, checked, or else this machine's with the number of this process.
pub fn node_name(given: Option<&str>) -> Result<String> {
    #[cfg(unix)]
    let machine = rustix::system::uname().nodename().to_string_lossy().into_owned();
    #[cfg(not(unix))]
    let machine = std::env::var("COMPUTERNAME").unwrap_or_default();
    let machine: String =
        machine.chars().take_while(|&c| c.is_ascii_alphanumeric() || c == '-').take(32).collect();
    let name = given
        .map_or_else(|| format!("{machine}-{}", std::process::id()), |given| given.trim().to_lowercase());
    if !is_node_name(&name) {
        refuse!("--node: a name is up to {LONGEST_NODE_NAME} letters, digits, dashes and underscores");
    }
    Ok(name)
}
