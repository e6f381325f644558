//! YAML, JSON, API objects and dumps, from small samples written here.

mod archives;
mod damage;
mod layouts;
mod logs;
mod objects;
mod pods;
mod sample;
mod trees;
