//! Finds tokens, passwords and keys: by the name before them, or by their shape.

use std::ops::Range;

use super::{hosts::without_extensions, in_word, runs};

/// Whatever follows a name with one of these endings is secret.
const PASSWORDS: &[&str] = &["password", "passwd", "passphrase", "pwd"];
/// These also occur in sentences, as in "failed to get token: connection refused".
const CREDENTIALS: &[&str] = &[
    "token",
    "secret",
    "auth",
    "authorization",
    "credential",
    "credentials",
    "creds",
    "cookie",
    "apikey",
    "accesskey",
    "accesskeyid",
    "secretkey",
    "privatekey",
    "accountkey",
    "keydata",
    "certificatekey",
    "encryptionkey",
    "dockerconfigjson",
    "signature",
    "sig",
];
/// How well-known issuers start their tokens. `eyJ` is base64 for `{"`, and `LS0t` for `---`.
const PREFIXES: &[&str] = &[
    "sha256~",
    "eyJ",
    "LS0t",
    "AKIA",
    "ASIA",
    "AIza",
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "hvs.",
    "ya29.",
];
const SHORTEST_TOKEN: usize = 8;
const SHORTEST_TOKEN_IN_URL: usize = 20;
const SHORTEST_UNNAMED_KEY: usize = 32;

/// Cuts each secret out with `…`, as any excerpt is cut, so that a citation stays true.
pub fn mask_secrets(text: &str) -> String {
    let mut secrets: Vec<_> = (named(text).into_iter())
        .chain(shaped(text))
        .chain(url_passwords(text))
        .chain(private_key(text))
        .filter(|secret| !secret.is_empty())
        .collect();
    secrets.sort_by_key(|secret| secret.start);
    let (mut masked, mut done) = (String::new(), 0);
    for secret in secrets {
        if secret.start >= done {
            masked += &text[done..secret.start];
            masked.push('…');
        }
        done = done.max(secret.end);
    }
    masked + &text[done..]
}

/// `password=X`, `"token": "X"`, `--token X`, `Bearer X`, `oc login -p X`.
fn named(text: &str) -> Vec<Range<usize>> {
    let mut secrets: Vec<Range<usize>> = Vec::new();
    let mut logs_in = false;
    for (at, name) in runs(text, in_word) {
        logs_in |= matches!(name, "login" | "sshpass");
        let is_inside_a_secret = secrets.last().is_some_and(|secret| at < secret.end);
        let name_as_read = if logs_in && name == "-p" { "--password" } else { name };
        if !is_inside_a_secret {
            secrets.extend(secret_after(name_as_read, text, at + name.len()));
        }
    }
    secrets
}

fn secret_after(name: &str, text: &str, name_end: usize) -> Option<Range<usize>> {
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    let letters = letters.to_ascii_lowercase();
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| letters.ends_with(ending));
    let is_scheme = matches!(letters.as_str(), "bearer" | "basic");
    let is_login = matches!(name, "-u" | "--user" | "--proxy-user") || letters.ends_with("proxy");
    let is_password = ends_with(PASSWORDS) || name.to_ascii_lowercase().ends_with("_pass");
    if !(is_scheme || is_login || is_password || ends_with(CREDENTIALS)) {
        return None;
    }
    let after_name = &text[name_end..];
    let after_gap = after_name.trim_start_matches([' ', '\t', ':', '=', '"', '\'', '\\']);
    let gap = &after_name[..after_name.len() - after_gap.len()];
    let quote = gap.chars().last().filter(|c| matches!(c, '"' | '\'') && gap.len() > 1);
    let ends_value = |c: char| match quote {
        Some(quote) => c == quote,
        None if ends_with(PASSWORDS) => c.is_whitespace() || matches!(c, '"' | '\''),
        None => c.is_whitespace() || matches!(c, '"' | '\'' | '&' | ',' | ';'),
    };
    let value = after_gap.split(ends_value).next()?.trim_end_matches(['\\', ',', ';']);
    let start = name_end + gap.len();
    if is_login {
        let password = login_password(value, name.starts_with('-'))?;
        return Some(start + password.start..start + password.end);
    }

    let is_assigned = gap.contains('=') || gap.contains(':') && quote.is_some();
    let is_file = !ends_with(PASSWORDS) && without_extensions(value) != value;
    let is_secret = if gap.is_empty() || is_file || is_placeholder(value) {
        false
    } else if is_assigned || name.starts_with("--") {
        !value.starts_with("--")
    } else if gap.contains(':') && is_password {
        // "invalid username/password: unauthorized: …" is a chain of errors.
        !value.ends_with(':')
    } else if gap.contains(':') && name.contains('_') {
        // No sentence, and no object's name, has a word such as `client_secret`.
        value.len() >= SHORTEST_TOKEN && !value.ends_with(':')
    } else {
        (is_scheme || gap.contains(':') || letters == "token") && is_no_word(value)
    };
    is_secret.then(|| start..start + value.len())
}

/// In `user:PASSWORD@host`; or, after a flag such as curl's `-u`, in `user:PASSWORD`.
fn login_password(login: &str, is_flag: bool) -> Option<Range<usize>> {
    let end = login.rfind('@').filter(|_| !is_flag).or(is_flag.then_some(login.len()))?;
    let (user, password) = login[..end].split_once(':')?;
    let is_other = matches!(user, "system" | "kube")
        || user.parse::<u32>().is_ok()
        || password.starts_with("//")
        || login[end..].starts_with("@sha")
        || is_placeholder(password);
    (!is_other).then_some(user.len() + 1..end)
}

/// What our own commands, and people, write where a secret belongs.
fn is_placeholder(value: &str) -> bool {
    let is_variable =
        |rest: &str| rest.starts_with(['(', '{']) || !rest.contains(char::is_lowercase);
    value.strip_prefix('$').is_some_and(is_variable)
        || value.starts_with('<') && value.ends_with('>')
        || matches!(value, "PASSWORD" | "TOKEN" | "true" | "false")
}

fn is_no_word(value: &str) -> bool {
    let is_odd = |c: char| c.is_ascii_digit() || c.is_ascii_uppercase() || c == '=';
    value.len() >= SHORTEST_TOKEN && !value.ends_with(':') && value.chars().skip(1).any(is_odd)
}

fn shaped(text: &str) -> impl Iterator<Item = Range<usize>> {
    let issued = runs(text, |c| in_word(c) || c == '~').filter(|(_, word)| {
        let starts = |prefix: &&str| word.strip_prefix(prefix).is_some_and(|rest| rest.len() >= 12);
        PREFIXES.iter().any(starts) || is_bootstrap_token(word)
    });
    let in_base64 = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/');
    let random = runs(text, in_base64).filter(|(_, word)| is_random(word));
    issued.chain(random).map(|(at, word)| at..at + word.len())
}

/// kubeadm's `abcdef.0123456789abcdef`.
fn is_bootstrap_token(word: &str) -> bool {
    let is_part = |part: &str, length| {
        part.len() == length && part.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
    };
    word.split_once('.').is_some_and(|(id, secret)| is_part(id, 6) && is_part(secret, 16))
        && word.contains(|c: char| c.is_ascii_digit())
}

/// Base64 of random bytes changes case far more often than a path or a CamelCase name does, and a
/// hexadecimal digest has one case only.
fn is_random(word: &str) -> bool {
    let class = |b: &u8| (b.is_ascii_uppercase(), b.is_ascii_lowercase());
    let changes = word.as_bytes().windows(2).filter(|pair| class(&pair[0]) != class(&pair[1]));
    let share_of = |is: fn(&u8) -> bool| word.bytes().filter(is).count() * 100 / word.len();
    word.len() >= SHORTEST_UNNAMED_KEY
        && changes.count() * 3 >= word.len()
        && share_of(u8::is_ascii_uppercase) >= 20
        && share_of(u8::is_ascii_lowercase) >= 20
}

/// `https://user:PASSWORD@host` and `https://TOKEN@host`.
fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("://").filter_map(|(at, separator)| {
        let start = at + separator.len();
        let authority = text[start..].split(|c: char| c.is_whitespace() || c == '/').next()?;
        let (user, host) = authority.rsplit_once('@')?;
        let is_token = user.len() >= SHORTEST_TOKEN_IN_URL && !host.starts_with("sha");
        let secret = user.find(':').map(|colon| colon + 1).or(is_token.then_some(0))?;
        Some(start + secret..start + user.len())
    })
}

/// From the first PEM key's header to the last one's end, or to the end of the text.
fn private_key(text: &str) -> Option<Range<usize>> {
    const HEADER: &str = "PRIVATE KEY-----";
    let start = text.find(HEADER)? + HEADER.len();
    let last_end = text[start..].rfind("-----END").map(|at| start + at);
    let is_closed = |end: &usize| !text[*end..].contains("-----BEGIN");
    Some(start..last_end.filter(is_closed).unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use super::mask_secrets;

    #[test]
    fn cuts_out_secrets() {
        for (text, masked) in [
            ("Authorization: Bearer abc123def456 sent", "Authorization: Bearer … sent"),
            ("Authorization: Basic dXNlcjpwYXNz", "Authorization: Basic …"),
            ("oc login --token=sha256~not-a-real-token-0 -s x", "oc login --token=… -s x"),
            ("got sha256~not-a-real-token-0, é", "got …, é"),
            ("oc login -u ann -p hunter2 api", "oc login -u ann -p … api"),
            ("--password hunter --debug", "--password … --debug"),
            ("password=a,b;c&d, password=my.db", "password=…, password=…"),
            ("DB_PASS=hunter client_secret: onlyletters", "DB_PASS=… client_secret: …"),
            ("curl -u ann:p@ss api", "curl -u ann:… api"),
            ("HTTP_PROXY=ann:hunter@squid:3128", "HTTP_PROXY=ann:…@squid:3128"),
            ("HTTP_PROXY=http://ann:hunter@squid", "HTTP_PROXY=http://ann:…@squid"),
            ("https://0123456789abcdef0123@git.example/x", "https://…@git.example/x"),
            ("password: hunter", "password: …"),
            ("DB_PASSWORD='two words' next", "DB_PASSWORD='…' next"),
            (r#"{"auth":"dXNlcjpwYXNz","email":""}"#, r#"{"auth":"…","email":""}"#),
            (r#"{\"token\":\"letters\"}"#, r#"{\"token\":\"…\"}"#),
            ("/blob?X-Amz-Signature=00ff&part=1", "/blob?X-Amz-Signature=…&part=1"),
            ("aws_secret_access_key = made/up+key", "aws_secret_access_key = …"),
            ("via http://ann:p@ss@proxy.example:3128/", "via http://ann:…@proxy.example:3128/"),
            ("jwt eyJub3QiOiJyZWFsIn0.e30.c2ln expired", "jwt … expired"),
            ("join with abcdef.0123456789abcdef now", "join with … now"),
            ("data qJ8vT2mXw9LrB4nZc7KdY1sHf6GpA3uE5oWi end", "data … end"),
            ("-----BEGIN EC PRIVATE KEY----- abc def", "-----BEGIN EC PRIVATE KEY-----…"),
        ] {
            assert_eq!(mask_secrets(text), masked);
            assert_eq!(mask_secrets(masked), masked);
        }
    }

    #[test]
    fn leaves_messages_and_commands_that_only_speak_of_secrets() {
        for text in [
            "failed to get token: connection refused",
            "invalid username/password: unauthorized: authentication required",
            r#"secret "v4-0-config-system-session" not found"#,
            "SecretName:  webhook-cert-2",
            "basic authentication failed",
            "oc get secret/pull-secret -n openshift-config",
            "oc logs -p etcd-0",
            "oc login -u system:admin; podman run --user 1000:1000; journalctl -u crio",
            "httpProxy: squid:3128, kube-rbac-proxy:v1@sha256:0f1e, bypass=yes",
            "oc set data secret/pull-secret --from-file=.dockerconfigjson=merged.json",
            "curl --token=$(oc whoami -t) --password <password>",
            "app@sha256:0f1e2d3c4b5a69780f1e2d3c4b5a69780f1e2d3c4b5a69780f1e2d3c4b5a6978",
            "OAuthServerRouteEndpointAccessibleControllerAvailable at https://192.0.2.1:6443/x",
        ] {
            assert_eq!(mask_secrets(text), text);
        }
    }
}
