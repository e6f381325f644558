//! Finds the cluster and the credentials as kubectl does.

use std::{env, net::IpAddr, path::PathBuf, time::Duration};

use http::{HeaderValue, header::USER_AGENT};
use kube::{
    Client, Config,
    client::AuthError,
    config::{InClusterError, KubeConfigOptions, Kubeconfig, KubeconfigError},
};

/// An API server that has not accepted a connection by now is reported as unreachable.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(7);
/// The API server gives up on a request after a minute, so a longer silence is a dead connection.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(75);

/// kubectl's flags of the same names.
#[derive(Clone, Debug, Default)]
pub struct ConnectOptions {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    /// The longest silence within one request. Zero is no limit.
    pub request_timeout: Option<Duration>,
}

/// A client that has not sent anything yet. It never repeats a request by itself.
#[derive(Clone)]
pub struct Connection {
    pub client: Client,
    /// The API server's URL, to show to a person.
    pub server: String,
    pub(crate) request_timeout: Option<Duration>,
    pub(crate) config: Config,
}

#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error(
        "no cluster is configured: there is no kubeconfig at {0}; log in, or pass --kubeconfig FILE"
    )]
    NoKubeconfig(String),
    #[error("{place}: {reason}")]
    Kubeconfig { place: String, reason: String },
    #[error("this pod's service account cannot be used: {0}")]
    InCluster(#[from] InClusterError),
    #[error("the credentials for {server} cannot be used: {reason}")]
    Credentials { server: String, reason: String },
}

impl ConnectOptions {
    /// Tries `--kubeconfig`, `$KUBECONFIG`, `~/.kube/config`, and last the pod's service account.
    pub async fn connect(&self) -> Result<Connection, ConnectError> {
        let mut config = self.config().await?;
        let timeout = self.request_timeout.unwrap_or(DEFAULT_TIMEOUT);
        config.connect_timeout =
            Some(self.request_timeout.unwrap_or_default().max(CONNECT_TIMEOUT));
        config.read_timeout = Some(timeout).filter(|timeout| !timeout.is_zero());
        config.reset_reader_on_write = true;
        // The library's own retries would wait minutes for a dead API, and would repeat writes.
        config.default_retry = false;
        let agent = concat!("unstick/", env!("CARGO_PKG_VERSION"));
        config.headers.push((USER_AGENT, HeaderValue::from_static(agent)));
        let server = config.cluster_url.to_string().trim_end_matches('/').to_owned();
        let request_timeout = self.request_timeout;
        match Client::try_from(config.clone()) {
            Ok(client) => Ok(Connection { client, server, request_timeout, config }),
            Err(error) => {
                Err(ConnectError::Credentials { server, reason: credentials_fault(error) })
            }
        }
    }

    async fn config(&self) -> Result<Config, ConnectError> {
        let files = self.files();
        if files.is_empty()
            && self.context.is_none()
            && env::var_os("KUBERNETES_SERVICE_HOST").is_some()
        {
            return Ok(Config::incluster()?);
        }
        let merged = self.merged()?;
        let contexts = context_names(&merged);
        let own_proxy = self.names_a_proxy(&merged);
        let options = KubeConfigOptions { context: self.context.clone(), ..Default::default() };
        let loaded = Config::from_custom_kubeconfig(merged, &options).await;
        let mut config = loaded.map_err(|error| unusable(shown(&files), error, &contexts))?;
        // As in Go, the environment's proxy is not used for this machine.
        if !own_proxy && config.cluster_url.host().is_some_and(is_loopback) {
            config.proxy_url = None;
        }
        Ok(config)
    }

    /// The names of the kubeconfig's contexts.
    pub fn contexts(&self) -> Result<Vec<String>, ConnectError> {
        Ok(context_names(&self.merged()?))
    }

    fn merged(&self) -> Result<Kubeconfig, ConnectError> {
        let files = self.files();
        if files.is_empty() {
            return Err(ConnectError::NoKubeconfig(shown(&self.candidates())));
        }
        files.iter().try_fold(Kubeconfig::default(), |merged, file| {
            let next = Kubeconfig::read_from(file).and_then(|next| merged.merge(next));
            next.map_err(|error| unusable(shown([file]), error, &[]))
        })
    }

    fn files(&self) -> Vec<PathBuf> {
        self.candidates()
            .into_iter()
            .filter(|file| self.kubeconfig.is_some() || file.exists())
            .collect()
    }

    fn candidates(&self) -> Vec<PathBuf> {
        match (&self.kubeconfig, env::var_os("KUBECONFIG").filter(|list| !list.is_empty())) {
            (Some(file), _) => vec![file.clone()],
            (None, Some(list)) => env::split_paths(&list).collect(),
            (None, None) => vec![env::home_dir().unwrap_or_default().join(".kube/config")],
        }
    }

    fn names_a_proxy(&self, kubeconfig: &Kubeconfig) -> bool {
        let proxy = || {
            let name = self.context.as_ref().or(kubeconfig.current_context.as_ref())?;
            let context = kubeconfig.contexts.iter().find(|named| &named.name == name)?;
            let name = &context.context.as_ref()?.cluster;
            let cluster = kubeconfig.clusters.iter().find(|named| &named.name == name)?;
            cluster.cluster.as_ref()?.proxy_url.as_ref()
        };
        proxy().is_some_and(|url| !url.is_empty())
    }
}

fn context_names(kubeconfig: &Kubeconfig) -> Vec<String> {
    kubeconfig.contexts.iter().map(|named| named.name.clone()).collect()
}

fn shown<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> String {
    files.into_iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ")
}

fn unusable(place: String, error: KubeconfigError, contexts: &[String]) -> ConnectError {
    let choices = match contexts {
        [] => "it has none".to_owned(),
        _ => format!("pass --context with one of: {}", contexts.join(", ")),
    };
    let reason = match error {
        KubeconfigError::ReadConfig(error, _) => error.to_string(),
        KubeconfigError::CurrentContextNotSet => format!("no current context; {choices}"),
        KubeconfigError::LoadContext(name) => format!("no context named {name}; {choices}"),
        // The parser's own message quotes the lines around the fault, which may hold a token.
        KubeconfigError::Parse(error) => match error.location() {
            Some(place) => format!("line {}: not a valid kubeconfig", place.line()),
            None => "not a valid kubeconfig".to_owned(),
        },
        other => other.to_string(),
    };
    ConnectError::Kubeconfig { place, reason }
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}

/// A credential plugin's output may hold a token, so only its complaint is passed on.
fn credentials_fault(error: kube::Error) -> String {
    match error {
        kube::Error::Auth(AuthError::AuthExecRun { cmd, out }) => {
            let complaint = String::from_utf8_lossy(&out.stderr);
            format!("the plugin {cmd} ended with {} {}", out.status, complaint.trim())
        }
        kube::Error::Auth(AuthError::AuthExecParse(_)) => {
            "the plugin did not print an ExecCredential".into()
        }
        other => other.to_string(),
    }
}
