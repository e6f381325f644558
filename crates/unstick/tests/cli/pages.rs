//! The code that README.md and docs/*.md show.

use std::{fs, path::Path};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

pub struct Snippet {
    pub page: String,
    /// A fenced block's language; `None` for inline code.
    pub language: Option<String>,
    pub code: String,
}

pub fn snippets() -> Vec<Snippet> {
    let root = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let files = [root, &root.join("docs")].map(|folder| fs::read_dir(folder).unwrap());
    let paths = files.into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut snippets = Vec::new();
    for path in paths.filter(|path| path.extension().is_some_and(|end| end == "md")) {
        let page = path.file_name().unwrap().to_str().unwrap();
        let text = fs::read_to_string(&path).unwrap();
        let mut events = Parser::new_ext(&text, Options::ENABLE_TABLES);
        while let Some(event) = events.next() {
            let (language, code) = match event {
                Event::Code(code) => (None, code.into_string()),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    let lines = events.by_ref().map_while(|event| match event {
                        Event::Text(text) => Some(text.into_string()),
                        _ => None,
                    });
                    (Some(language.into_string()), lines.collect())
                }
                _ => continue,
            };
            snippets.push(Snippet { page: page.into(), language, code });
        }
    }
    snippets
}
