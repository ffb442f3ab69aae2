//! Takes problems from the browser, until every batch that has begun is whole.

use crate::arrival::Arrivals;
use crate::message::Message;
use crate::start;
use crate::template::Template;
use anyhow::{Context, Result, anyhow, ensure};
use std::collections::{HashMap, HashSet};
use std::io::{ErrorKind, Read};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::sync::mpsc::{self, Sender};
use std::thread;
use support::console;
use support::shutdown;
use support::text::shorten;
use tiny_http::{Method, Request, Response, Server};
use workspace::Workspace;

const MOST_BYTES: usize = 16 << 20;

/// If it `keeps` listening, only a signal ends it.
pub fn run(workspace: &Workspace, template: &Template, port: u16, keeps: bool) -> Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}; choose another with --port"))?;
    let address = listener.local_addr()?;
    let (sender, messages) = mpsc::channel();
    serve(listener, sender.clone())?;
    // To a browser, `localhost` may mean either address. Some machines lack this one.
    match TcpListener::bind((Ipv6Addr::LOCALHOST, address.port())) {
        Ok(listener) => serve(listener, sender)?,
        Err(error) if error.kind() == ErrorKind::AddrInUse => console::note(&format!(
            "another program holds port {} on ::1, and may take the browser's messages; end it, or choose another with --port",
            address.port()
        )),
        Err(_) => {}
    }
    start::rehearse(workspace, template, false)?;
    console::print(&format!(
        "waiting on {address} for Competitive Companion; open a problem or a contest, and click its button\n"
    ))?;

    // For each batch, its size and the problems that have come.
    let mut batches = HashMap::<String, (usize, HashSet<String>)>::new();
    let arrivals = Arrivals::new(workspace, template);
    let mut next = messages.recv().ok();
    while let Some((message, request)) = next {
        let (name, lines) = {
            let _uninterrupted = shutdown::hold();
            arrivals.take(&message)?
        };
        console::print(&lines)?;
        let _ = request.respond(Response::empty(200));
        if let Some(batch) = message.batch {
            batches.entry(batch.id).or_insert((batch.size, HashSet::new())).1.insert(name);
        }
        let expects_more = keeps || batches.values().any(|(size, names)| names.len() < *size);
        next = if expects_more { messages.recv().ok() } else { messages.try_recv().ok() };
    }
    Ok(())
}

/// Each request is read in a thread of its own, so one that stalls holds up no other.
fn serve(listener: TcpListener, sender: Sender<(Message, Request)>) -> Result<()> {
    let server = Server::from_listener(listener, None).map_err(|error| anyhow!("cannot listen: {error}"))?;
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let sender = sender.clone();
            thread::spawn(move || receive(request, &sender));
        }
    });
    Ok(())
}

fn receive(mut request: Request, arrivals: &Sender<(Message, Request)>) {
    match read(&mut request) {
        Ok(message) => drop(arrivals.send((message, request))),
        Err(error) => {
            console::note(&format!("refused a request: {}", shorten(&format!("{error:#}"), 200)));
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
