//! The text that a template prints around its fields, and the values that it marks off.

/// One more text than there are fields.
#[derive(Debug, Default, PartialEq)]
pub struct Template {
    pub texts: Vec<String>,
    /// The first field of the innermost `range`, and what stands between two of its rounds.
    pub again: Option<(usize, String)>,
}

impl Template {
    pub fn push_text(&mut self, text: &str) {
        let text = text.replace("\\n", "\n").replace("\\t", " ").replace('\\', "");
        match self.texts.last_mut() {
            Some(last) => last.push_str(&text),
            None => self.texts.push(text),
        }
    }

    pub fn push_field(&mut self) {
        self.push_text("");
        self.texts.push(String::new());
    }

    /// Whether blanks alone do not say where its values are.
    pub fn has_marks(&self) -> bool {
        self.texts.iter().any(|text| !text.trim().is_empty())
    }

    /// Whether text touches the start of the field `at`.
    fn has_label(&self, at: usize) -> bool {
        self.texts[at].ends_with(|c: char| !c.is_whitespace())
    }

    /// How many rows the fields are printed on.
    pub fn height(&self) -> usize {
        let between = self.texts.iter().skip(1).rev().skip(1);
        1 + between.map(|text| text.matches('\n').count()).sum::<usize>()
    }

    /// The values of each round in `row`, which has single spaces. Only those for which
    /// `has_blanks` holds may be several words.
    pub fn cut<'a>(
        &self,
        row: &'a str,
        has_blanks: impl Fn(usize, &str) -> bool,
    ) -> Option<Vec<Vec<&'a str>>> {
        let marks: Vec<_> = self.texts.iter().map(|text| mark(text)).collect();
        let last = marks.len().checked_sub(2)?;
        let again = self.again.as_ref().filter(|(_, text)| !text.contains('\n'));
        let again = again.map(|(first, text)| (*first, mark(text)));
        let mut rest = row.strip_prefix(&marks[0])?.strip_suffix(&marks[last + 1])?.trim();
        let (mut rounds, mut values) = (Vec::new(), Vec::new());
        loop {
            let at = values.len();
            let next = if at < last { Some(&marks[at + 1]) } else { again.as_ref().map(|a| &a.1) };
            let split = next.and_then(|mark| match mark.is_empty() {
                true if has_blanks(at, rest) => None,
                true if at + 1 == last && (has_blanks(last, "") || self.has_label(at)) => {
                    rest.split_once(' ').or(Some((rest, "")))
                }
                true => rest.split_once(' '),
                false => rest.split_once(mark.as_str()),
            });
            let (value, after) = split.or((at == last).then_some((rest, "")))?;
            let value = Some(value.trim()).filter(|v| !v.contains(' ') || has_blanks(at, v))?;
            values.push(value);
            // A blank straight after a label shows that its value is unset.
            let is_label = at < last && self.has_label(at + 1);
            rest = if is_label { after } else { after.trim_start() };
            if at == last {
                rounds.push(values.clone());
                match &again {
                    Some((first, _)) if !rest.is_empty() && *first <= last => {
                        values.truncate(*first)
                    }
                    _ => return rest.is_empty().then_some(rounds),
                }
            }
        }
    }
}

fn mark(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
