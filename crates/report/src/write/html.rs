//! One self-contained HTML file.

use crate::{Page, Terminal};

pub fn html(page: &Page) -> String {
    let text = super::text(page, Terminal::PLAIN).replace('&', "&amp;").replace('<', "&lt;");
    format!("<!doctype html>\n<meta charset=\"utf-8\">\n<pre>{text}</pre>\n")
}
