//! The command line: it wires the other crates together, and is the only public interface.

mod commands;
mod config;
mod exit;
mod input;
mod output;
mod suggest;

use std::process::ExitCode;

use clap::Parser;

/// Finds why an OpenShift or Kubernetes upgrade is stuck, and gets it moving again
#[derive(Parser)]
#[command(name = "unstick", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const EXAMPLES: &str = "\
Examples:
  unstick demo                       See what an answer looks like
  unstick diagnose                   Ask the current cluster
  unstick diagnose ticket.txt        Read pasted oc or kubectl output
  unstick diagnose must-gather.tgz   Read a dump, without unpacking it

Exit status: 0 all is well, 1 something needs attention, 2 bad usage or unreadable input.";

fn main() -> ExitCode {
    exit::code(Cli::parse().command.run())
}
