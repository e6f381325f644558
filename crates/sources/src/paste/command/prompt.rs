//! Tells a typed command from output and prose, and takes its prompt off.

use crate::paste::text::look;

const LONGEST_PROMPT: usize = 120;
const LONGEST_COMMAND: usize = 2048;
const PROMPT_ENDS: [char; 9] = ['$', '#', '%', '>', '❯', '➜', '»', 'λ', '→'];
/// Clients that speak as `oc` does, the readers of must-gathers included.
pub const OC: &[&str] = &["oc", "oc.exe", "omc", "omg"];
pub const KUBECTL: &[&str] = &["kubectl", "kubectl.exe", "k", "kc", "microk8s.kubectl"];
const VERBS: &[&str] = &[
    "get",
    "describe",
    "logs",
    "adm",
    "debug",
    "rsh",
    "exec",
    "events",
    "drain",
    "rollout",
    "version",
    "delete",
    "patch",
    "edit",
    "apply",
    "create",
    "project",
    "cordon",
    "uncordon",
    "top",
    "scale",
    "login",
    "whoami",
    "annotate",
    "extract",
    "api-resources",
    "run",
    "new-app",
    "new-project",
    "expose",
    "start-build",
    "set",
    "wait",
    "auth",
    "certificate",
    "config",
    "replace",
    "taint",
    "label",
];
/// Programs that tell of the host they run on.
pub const HOST_TOOLS: &[&str] = &[
    "journalctl",
    "crictl",
    "systemctl",
    "ovs-vsctl",
    "nmcli",
    "rpm-ostree",
    "timedatectl",
    "chronyc",
    "kubeadm",
    "dmesg",
    "ip",
    "df",
    "ss",
    "podman",
];
const OTHER_TOOLS: &[&str] = &[
    "etcdctl", "ssh", "sudo", "openssl", "curl", "dig", "nslookup", "date", "cat", "grep", "egrep",
    "tail", "ls", "for", "watch", "chroot", "export", "helm",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Typed<'a> {
    pub command: &'a str,
    /// From a prompt such as `[core@worker-1 ~]$`.
    pub user: Option<&'a str>,
    pub host: Option<&'a str>,
    /// The prompt is a bare shell's, such as the one that `oc debug` and `oc rsh` start.
    pub inner_shell: bool,
}

pub fn typed(line: &str) -> Option<Typed<'_>> {
    let line = Some(unadorned(line)).filter(|line| line.len() <= LONGEST_COMMAND)?;
    prompted(line)
        .or_else(|| is_bare_command(line).then(|| Typed { command: line, ..Typed::default() }))
}

/// The client's command that a sentence quotes to introduce output: ``Output of `oc get co`:``.
pub fn introduced(line: &str) -> Option<Typed<'_>> {
    let quoted = |open: &str, close: &str| {
        let (before, after) = line.rsplit_once(close)?;
        let introduces = after.trim_end_matches('*').ends_with(':') || after.len() < 12;
        introduces.then(|| before.rsplit_once(open)).flatten().map(|(_, command)| command)
    };
    let unquoted = || {
        let start = line.find(" oc ").or_else(|| line.find(" kubectl "))?;
        line[start + 1..].strip_suffix(':')
    };
    let found = quoted("`", "`").or_else(|| quoted("{{", "}}")).or_else(|| quoted("\"", "\""));
    typed(found.or_else(unquoted)?)
}

/// Without the list mark, backticks or emphasis around a whole line.
fn unadorned(line: &str) -> &str {
    let mut line = line.trim();
    for mark in ["- ", "* ", "• ", "### ", "## "] {
        line = line.strip_prefix(mark).unwrap_or(line);
    }
    for (open, close) in [("**", "**"), ("*", "*"), ("{{", "}}"), ("`", "`")] {
        let inner = line.trim_end_matches(':').strip_prefix(open);
        line = inner.and_then(|inner| inner.strip_suffix(close)).unwrap_or(line);
    }
    line
}

fn prompted(line: &str) -> Option<Typed<'_>> {
    let head = &line[..line.floor_char_boundary(LONGEST_PROMPT)];
    head.match_indices(PROMPT_ENDS).find_map(|(at, end)| {
        let (prompt, after) = (line[..at].trim_end(), &line[at + end.len()..]);
        let command = after.trim_start();
        let login = login(prompt);
        let inner_shell = ["sh-", "bash-", "-bash-", "-sh-"].iter().any(|s| prompt.starts_with(s))
            && !prompt.contains(' ');
        let spaced = after.is_empty() || after.starts_with(' ');
        let certain = match prompt {
            "" => spaced && (end == "$" || end == "❯"),
            _ => {
                inner_shell || (login.is_some() && end != ">" && (spaced || prompt.ends_with(']')))
            }
        };
        let command = match prompt {
            _ if certain => command,
            "" if matches!(end, "#" | "%" | "$") => {
                Some(command).filter(|c| is_known_command(c))?
            }
            // A theme's folder and branch may stand on either side of the mark.
            _ if prompt.split(' ').count() <= 5 && !prompt.contains(['"', '=']) => {
                let words =
                    command.split_inclusive(' ').take(if prompt.is_empty() { 6 } else { 1 });
                let starts =
                    words.scan(0, |at, word| Some(std::mem::replace(at, *at + word.len())));
                let known = |c: &&str| is_bare_command(c) || (spaced && is_known_command(c));
                starts
                    .map(|at| &command[at..])
                    .find(known)
                    .filter(|_| !look::is_sentence(prompt))?
            }
            _ => return None,
        };
        let (user, host) = login.unzip();
        Some(Typed { command, user, host, inner_shell })
    })
}

/// The user and host of `[user@host dir]` or `user@host:dir`, after any `(context)`.
fn login(prompt: &str) -> Option<(&str, &str)> {
    let (before, after) = prompt.split_once('@')?;
    let is_part = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let lead = before.trim_end_matches(is_part);
    let rest = after.trim_start_matches(is_part);
    let (user, host) = (&before[lead.len()..], &after[..after.len() - rest.len()]);
    let decorated = lead.is_empty() || lead.starts_with(['[', '(']) || !lead.is_ascii();
    let short = lead.split(' ').count() <= 3 && rest.split(' ').count() <= 4;
    (decorated && short && !user.is_empty() && !host.is_empty()).then_some((user, host))
}

pub fn program_of(word: &str) -> &str {
    word.rsplit(['/', '\\']).next().unwrap_or(word)
}

/// Enough after a prompt that could also be a comment's or a heading's mark.
fn is_known_command(text: &str) -> bool {
    let program = program_of(text.split(' ').next().unwrap_or_default());
    let known = [OC, KUBECTL, HOST_TOOLS, OTHER_TOOLS].iter().any(|tools| tools.contains(&program));
    (known || program.starts_with("KUBECONFIG=") || text.starts_with("KUBECONFIG="))
        && !reads_as_sentence(text)
}

/// Enough with no prompt at all.
fn is_bare_command(text: &str) -> bool {
    let mut words = text.strip_prefix("sudo ").unwrap_or(text).split_ascii_whitespace();
    let (Some(program), Some(second)) = (words.next().map(program_of), words.next()) else {
        return false;
    };
    let flagged = second.starts_with('-') && second.len() > 1;
    let called = match program {
        _ if OC.contains(&program) || KUBECTL.contains(&program) => {
            flagged || VERBS.contains(&second)
        }
        "etcdctl" => flagged || ["member", "endpoint", "alarm"].contains(&second),
        "crictl" => ["ps", "logs", "pods", "exec"].contains(&second),
        "kubeadm" => ["certs", "upgrade", "alpha"].contains(&second),
        "systemctl" | "rpm-ostree" => second == "status",
        "ovs-vsctl" => ["show", "list-br"].contains(&second),
        "chronyc" => ["tracking", "sources"].contains(&second),
        "ip" => flagged || ["a", "addr", "link"].contains(&second),
        "openssl" => ["x509", "s_client", "verify"].contains(&second),
        "ssh" => second.contains('@'),
        "journalctl" | "date" | "df" => flagged,
        _ => false,
    };
    called && !reads_as_sentence(text)
}

/// `oc get co shows nothing wrong.`
fn reads_as_sentence(text: &str) -> bool {
    let head = text.split(['\'', '"', '|', '#', ';']).next().unwrap_or_default();
    let mut words = head.split(' ').skip(1);
    let ends = matches!(head.as_bytes(), [.., last, b'.' | b'?'] if last.is_ascii_alphanumeric());
    ends || words.any(|word| look::is_function_word(word) && !matches!(word, "a" | "all"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prompts_come_off() {
        for prompt in [
            "",
            "$ ",
            "$",
            "# ",
            "% ",
            "❯ ",
            "[ops@jump ~]$ ",
            "[root@jump clusters]#",
            "(venv) ops@jump:~/work$ ",
            "ops@laptop work % ",
            "-bash-4.4$ ",
            r"PS C:\Users\ops> ",
            "➜  work git:(main) ✗ ",
        ] {
            let line = format!("{prompt}oc get co");
            assert_eq!(typed(&line).map(|typed| typed.command), Some("oc get co"), "{line}");
        }
    }

    #[test]
    fn sentences_and_output_are_not_commands() {
        for line in [
            "oc get co shows all True/False/False on 4.12.25.",
            "oc hangs for ten seconds",
            "# for the record",
            "#### attempt 0",
            "4.10 -> 4.11 at 84% since noon",
            "subject=CN = kw-3@1697535611",
            "/dev/sda4 200G 61G 140G 31% /var",
        ] {
            assert_eq!(typed(line), None, "{line}");
        }
    }
}
