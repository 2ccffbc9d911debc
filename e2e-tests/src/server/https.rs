//! As much of an HTTPS server as a webhook needs: kept-alive POSTs of a known length.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, ensure};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

/// From a path and a body to a JSON reply.
type Handler = dyn Fn(&str, &[u8]) -> Result<String> + Send + Sync;

/// Closes its port and all its connections when dropped, as a stopped process would.
pub(super) struct Listener {
    address: SocketAddr,
    stopping: Arc<AtomicBool>,
    acceptor: Option<JoinHandle<()>>,
}

impl Listener {
    pub(super) fn start(
        config: ServerConfig,
        handler: impl Fn(&str, &[u8]) -> Result<String> + Send + Sync + 'static,
    ) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = listener.local_addr()?;
        let stopping = Arc::new(AtomicBool::new(false));
        let (stop, config) = (Arc::clone(&stopping), Arc::new(config));
        let acceptor = thread::spawn(move || {
            thread::scope(|scope| {
                let mut connections = Vec::new();
                let incoming = listener.incoming().flatten();
                for stream in incoming.take_while(|_| !stop.load(Ordering::SeqCst)) {
                    let stream = Arc::new(stream);
                    connections.push(Arc::downgrade(&stream));
                    let (config, handler) = (Arc::clone(&config), &handler);
                    // An error closes the connection, which is how its client learns of it.
                    scope.spawn(move || serve(&stream, config, handler));
                }
                for stream in connections.iter().filter_map(|open| open.upgrade()) {
                    let _ = stream.shutdown(Shutdown::Both);
                }
            });
        });
        Ok(Self {
            address,
            stopping,
            acceptor: Some(acceptor),
        })
    }

    pub(super) fn port(&self) -> u16 {
        self.address.port()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stopping.store(true, Ordering::SeqCst);
        // Wakes the acceptor.
        if let (Ok(_), Some(acceptor)) = (TcpStream::connect(self.address), self.acceptor.take()) {
            let _ = acceptor.join();
        }
    }
}

fn serve(stream: &TcpStream, config: Arc<ServerConfig>, handler: &Handler) -> Result<()> {
    stream.set_nodelay(true)?;
    let mut stream = BufReader::new(StreamOwned::new(ServerConnection::new(config)?, stream));
    loop {
        let (path, length) = read_head(&mut stream)?;
        let mut body = Vec::new();
        stream.by_ref().take(length).read_to_end(&mut body)?;
        let (status, reply) = match handler(&path, &body) {
            Ok(reply) => ("200 OK", reply),
            Err(error) => ("400 Bad Request", format!("{error:#}")),
        };
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{reply}",
            reply.len()
        );
        stream.get_mut().write_all(response.as_bytes())?;
        stream.get_mut().flush()?;
    }
}

/// The path without its query, and the length of the body.
fn read_head(stream: &mut impl BufRead) -> Result<(String, u64)> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        ensure!(stream.read_until(b'\n', &mut head)? > 0, "closed");
    }
    let mut headers = [httparse::EMPTY_HEADER; 32];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head)?;
    let path = request.path.and_then(|target| target.split('?').next());
    let mut headers = request.headers.iter();
    let length = headers.find(|header| header.name.eq_ignore_ascii_case("content-length"));
    let length = str::from_utf8(length.context("no length")?.value)?.parse()?;
    Ok((path.context("no path")?.to_owned(), length))
}
