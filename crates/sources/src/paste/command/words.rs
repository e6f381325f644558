//! Splits a command line as a shell would, without running or expanding anything.

/// The words of one program's call.
pub type Call = Vec<String>;

/// The pipelines of `line`, without redirections and comments.
pub fn pipelines(line: &str) -> Vec<Vec<Call>> {
    let mut split = Split::default();
    let mut quote = None;
    let mut depth = 0_usize;
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (Some('"'), '\\') if chars.peek() == Some(&'"') => split.word.extend(chars.next()),
            (Some(_), _) => split.word.push(c),
            (None, '\'' | '"') => quote = Some(c),
            (None, '(' | ')') => {
                depth = if c == '(' { depth + 1 } else { depth.saturating_sub(1) };
                split.word.push(c);
            }
            _ if depth > 0 => split.word.push(c),
            (None, ' ') => split.end_word(),
            (None, '#') if split.word.is_empty() => break,
            (None, '|') if chars.next_if_eq(&'|').is_none() => split.end_call(),
            (None, '&') if chars.next_if_eq(&'&').is_none() => split.word.push(c),
            (None, ';' | '|' | '&') => split.end_pipeline(),
            _ => split.word.push(c),
        }
    }
    split.end_pipeline();
    split.pipelines
}

#[derive(Default)]
struct Split {
    pipelines: Vec<Vec<Call>>,
    pipeline: Vec<Call>,
    call: Call,
    word: String,
    redirected: bool,
}

impl Split {
    fn end_word(&mut self) {
        let word = std::mem::take(&mut self.word);
        self.redirected |= [">", "2>", "&>"].iter().any(|arrow| word.starts_with(arrow));
        if !word.is_empty() && word != "\\" && !self.redirected {
            self.call.push(word);
        }
    }

    fn end_call(&mut self) {
        self.end_word();
        self.redirected = false;
        self.pipeline.push(std::mem::take(&mut self.call));
    }

    fn end_pipeline(&mut self) {
        self.end_call();
        self.pipelines.push(std::mem::take(&mut self.pipeline));
    }
}
