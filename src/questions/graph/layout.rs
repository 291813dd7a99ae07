//! Where a picture's boxes and arrows go: in layers from left to right, by `dugong`, which is dagre
//! in Rust.

use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, NodeLabel, Point, RankDir};
use serde::Serialize;

use super::find::{Arrow, Picture};

/// In pixels. The page sets its labels in a monospaced font of 13.
const CHARACTER_WIDTH: f64 = 7.9;
const PADDING: f64 = 20.0;
const HEIGHT: f64 = 28.0;

#[derive(Serialize)]
pub struct Layout {
    /// For each node: the x and y of its centre, its width and its height.
    boxes: Vec<[f64; 4]>,
    /// For each edge, its level runs: the x where each starts and ends, and its y.
    routes: Vec<Vec<[f64; 3]>>,
}

pub fn of(picture: &Picture, captions: &[String]) -> Layout {
    let mut graph: Graph<NodeLabel, EdgeLabel, GraphLabel> = Graph::new(GraphOptions {
        multigraph: true,
        compound: true,
        ..GraphOptions::default()
    });
    graph.set_graph(GraphLabel {
        rankdir: RankDir::LR,
        nodesep: 18.0,
        ranksep: 56.0,
        edgesep: 6.0,
        ..GraphLabel::default()
    });
    for (at, caption) in captions.iter().enumerate() {
        // The scripts of East Asia take two columns.
        let columns: f64 = caption
            .chars()
            .map(|character| if character >= '\u{2e80}' { 2.0 } else { 1.0 })
            .sum();
        let width = columns * CHARACTER_WIDTH + PADDING;
        graph.set_node(
            at.to_string(),
            NodeLabel {
                width,
                height: HEIGHT,
                ..NodeLabel::default()
            },
        );
    }
    for edge in &picture.edges {
        let label = EdgeLabel {
            weight: 1.0,
            ..EdgeLabel::default()
        };
        graph.set_edge_with_label(edge.source.to_string(), edge.target.to_string(), label);
    }
    if !captions.is_empty() {
        dugong::layout_dagreish(&mut graph);
    }
    let boxes = Vec::from_iter((0..captions.len()).map(|at| {
        let node = graph.node(&at.to_string()).expect("it was added");
        [
            node.x.unwrap_or_default(),
            node.y.unwrap_or_default(),
            node.width,
            node.height,
        ]
        .map(f64::round)
    }));
    let routes = picture.edges.iter().map(|edge| {
        let label = graph.edge(&edge.source.to_string(), &edge.target.to_string(), None);
        route(&boxes, edge, label.map_or(&[][..], |label| &label.points))
    });
    Layout {
        routes: routes.collect(),
        boxes,
    }
}

/// An edge runs level within each layer and bends only between layers, so it never passes behind a
/// box.
fn route(boxes: &[[f64; 4]], edge: &Arrow, points: &[Point]) -> Vec<[f64; 3]> {
    let reach = |x: f64| {
        boxes
            .iter()
            .filter(|other| (other[0] - x).abs() <= 1.0)
            .map(|other| other[2] / 2.0)
            .reduce(f64::max)
    };
    let ([from_x, from_y, from_width, _], [to_x, to_y, to_width, _]) =
        (boxes[edge.source], boxes[edge.target]);
    if edge.source == edge.target {
        let side = from_x + from_width / 2.0;
        return vec![
            [side, side + 14.0, from_y - 7.0],
            [side + 14.0, side, from_y + 7.0],
        ];
    }
    // One that runs backwards keeps clear of the one that runs forwards between the same boxes.
    let (way, shift) = if from_x < to_x {
        (1.0, 0.0)
    } else {
        (-1.0, 8.0)
    };
    let inner = points
        .iter()
        .filter(|point| (point.x - from_x).abs() > 1.0 && (point.x - to_x).abs() > 1.0);
    let crossings = inner.filter_map(|point| {
        reach(point.x).map(|half| [point.x - way * half, point.x + way * half, point.y])
    });
    let first = [
        from_x + way * from_width / 2.0,
        from_x + way * reach(from_x).unwrap_or_default(),
        from_y + shift,
    ];
    let last = [
        to_x - way * (reach(to_x).unwrap_or_default() + 8.0),
        to_x - way * to_width / 2.0,
        to_y + shift,
    ];
    [first]
        .into_iter()
        .chain(crossings)
        .chain([last])
        .map(|run| run.map(f64::round))
        .collect()
}
