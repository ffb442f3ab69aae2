//! Takes problems from the browser, until a whole batch has come.

use crate::message::Message;
use crate::{names, start};
use anyhow::{Context, Result, anyhow, ensure};
use judge::console::{self, harmless};
use judge::process::shutdown;
use std::collections::HashMap;
use std::io::Read;
use std::net::Ipv4Addr;
use std::sync::mpsc::{self, Sender};
use std::thread;
use tiny_http::{Method, Request, Response, Server};
use workspace::{Workspace, read_optional};

const MOST_BYTES: usize = 16 << 20;

pub fn run(workspace: &Workspace, port: u16) -> Result<()> {
    let server = Server::http((Ipv4Addr::LOCALHOST, port));
    let server = server
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}; choose another with --port"))?;
    start::rehearse(workspace, false)?;
    console::print(&format!(
        "waiting on {} for Competitive Companion; open a problem or a contest, and click its button\n",
        server.server_addr()
    ))?;

    // Each request is read in a thread of its own, so one that stalls holds up no other.
    let (sender, arrivals) = mpsc::channel();
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let sender = sender.clone();
            thread::spawn(move || receive(request, &sender));
        }
    });

    let mut counts = HashMap::new();
    for (message, request) in arrivals {
        let lines = {
            let _uninterrupted = shutdown::hold();
            take(workspace, &message)?
        };
        console::print(&lines)?;
        let _ = request.respond(Response::empty(200));
        let Some(batch) = message.batch else { break };
        let count = counts.entry(batch.id).or_insert(0);
        *count += 1;
        if *count >= batch.size {
            break;
        }
    }
    Ok(())
}

/// Starts the problem unless it is there. Returns the lines that say so.
fn take(workspace: &Workspace, message: &Message) -> Result<String> {
    if let Some(name) = already_there(workspace, message) {
        return Ok(format!("{name}: is there already, and was left as it is\n"));
    }
    let name = names::free(workspace, &message.wanted_name());
    start::by_message(workspace, &name, message)?;
    let count = message.samples().len();
    let samples = if count == 1 { "1 sample".into() } else { format!("{count} samples") };
    let title: String = harmless(&message.title).chars().take(60).collect();
    let remarks: String = message.remarks(&name).iter().map(|remark| format!("    {remark}\n")).collect();
    Ok(format!("{name}: {title}, with {samples}; write problems/{name}/src/main.rs\n{remarks}"))
}

fn already_there(workspace: &Workspace, message: &Message) -> Option<String> {
    let address = message.address_line()?;
    let has_address = |name: &String| {
        read_optional(&workspace.folder(name).join("options"))
            .is_ok_and(|text| text.lines().any(|line| line == address))
    };
    workspace.problems("").into_iter().find(has_address)
}

fn receive(mut request: Request, arrivals: &Sender<(Message, Request)>) {
    match read(&mut request) {
        Ok(message) => drop(arrivals.send((message, request))),
        Err(error) => {
            console::note(&format!(
                "refused a request: {}",
                harmless(&format!("{error:#}")).chars().take(200).collect::<String>()
            ));
            let refusal = Response::empty(400);
            if request.body_length() > Some(16 * MOST_BYTES) {
                // To drop a request, tiny_http takes as much memory as its body claims to have.
                std::mem::forget(request.upgrade("none", refusal));
            } else {
                let _ = request.respond(refusal);
            }
        }
    }
}

fn read(request: &mut Request) -> Result<Message> {
    let header = |name| {
        let header = request.headers().iter().find(|header| header.field.equiv(name));
        header.map(|header| header.value.as_str().trim().to_lowercase()).unwrap_or_default()
    };
    // Any web page can post to a local port, but its browser then says so.
    let scheme = header("Origin").split(':').next().unwrap_or_default().to_string();
    ensure!(!["http", "https", "null"].contains(&&*scheme), "it comes from a web page");
    ensure!(
        *request.method() == Method::Post && header("Content-Type").starts_with("application/json"),
        "it is not JSON"
    );

    let mut body = Vec::new();
    ensure!(request.body_length() <= Some(MOST_BYTES), "it is over 16 MB");
    request.as_reader().take(MOST_BYTES as u64 + 1).read_to_end(&mut body)?;
    ensure!(body.len() <= MOST_BYTES, "it is over 16 MB");
    serde_json::from_slice(&body).context("it is not a problem in JSON")
}
