//! One self-contained file. The templates escape every value; only their own output is `safe`.

use askama::Template;
use unstick_model::{Change, Timestamp, spoken};

use super::{is_web_address, place, printable_lines};
use crate::{Arrow, Block, Branch, Figure, Graph, Page, Tone};

/// A cell of the graph's grid, and the box in it, in the units of its drawing. See `report.css`.
const CELL: (usize, usize) = (100, 88);
const BOX: (usize, usize) = (84, 76);
/// How far from its box an arrow may turn, and how far before its goal it turns for the last time.
const LANES: [usize; 3] = [8, 5, 2];
const LAST_STRETCH: usize = 5;

pub fn html(page: &Page) -> String {
    printable_lines(&Document { page }.to_string()) + "\n"
}

#[derive(Template)]
#[template(path = "page.html")]
struct Document<'a> {
    page: &'a Page,
}

#[derive(Template)]
#[template(path = "blocks.html", whitespace = "minimize")]
struct Blocks<'a> {
    blocks: &'a [Block],
}

#[derive(Template)]
#[template(path = "tree.html", whitespace = "minimize")]
struct Tree<'a> {
    branches: Vec<(&'a Branch, &'a [Branch])>,
}

#[derive(Template)]
#[template(path = "graph.html", whitespace = "minimize")]
struct Drawing<'a> {
    graph: &'a Graph,
    columns: usize,
    rows: usize,
}

fn nested(blocks: &[Block]) -> String {
    Blocks { blocks }.to_string()
}

fn tree(branches: &[Branch]) -> String {
    Tree { branches: Branch::top_level(branches) }.to_string()
}

fn drawing(graph: &Graph) -> String {
    let columns = graph.boxes.iter().map(|shown| shown.column + 1).max().unwrap_or(1);
    let rows = graph.boxes.iter().map(|shown| shown.row + 1).max().unwrap_or(1);
    Drawing { graph, columns, rows }.to_string()
}

impl Drawing<'_> {
    fn view_box(&self) -> String {
        format!("0 0 {} {}", self.columns * CELL.0, self.rows * CELL.1)
    }

    /// Keeps to the gaps between boxes, so that it never seems to come from one that it passes.
    fn path(&self, arrow: &Arrow) -> String {
        let left_middle = |index: usize| {
            let shown = &self.graph.boxes[index];
            (shown.column * CELL.0, shown.row * CELL.1 + BOX.1 / 2)
        };
        let ((from_x, from_y), (to_x, to_y)) = (left_middle(arrow.from), left_middle(arrow.to));
        // Neighbouring causes take different lanes, so that their arrows do not merge.
        let above = self.graph.boxes[..arrow.from].iter();
        let column = self.graph.boxes[arrow.from].column;
        let lane = LANES[above.filter(|other| other.column == column).count() % LANES.len()];
        let out = format!("M{} {from_y}h{lane}", from_x + BOX.0);
        if to_x == from_x + CELL.0 {
            return format!("{out}V{to_y}H{to_x}");
        }
        let below = to_y + CELL.1 / 2;
        format!("{out}V{below}H{}V{to_y}H{to_x}", to_x.saturating_sub(LAST_STRETCH))
    }

    fn is_pointed_at(&self, index: &usize) -> bool {
        self.graph.arrows.iter().any(|arrow| arrow.to == *index)
    }
}

fn class(tone: &Tone) -> &'static str {
    match tone {
        Tone::Bad => "bad",
        Tone::Caution => "caution",
        Tone::Good => "good",
        Tone::Plain => "plain",
    }
}

/// How long after the change before it the one at `index` came, if that is a minute or more.
fn pause(changes: &[Change], index: &usize) -> Option<String> {
    let time = |index: usize| changes[index].time.parse::<Timestamp>().ok();
    let pause = time(*index)?.duration_since(time(index.checked_sub(1)?)?);
    (pause.as_mins() > 0).then(|| spoken(pause))
}
