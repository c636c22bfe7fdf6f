//! HTTP, and the checks that keep other sites and oversized requests out.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::answers::{self, ResponseBody};
use super::assets;
use super::editor::Editor;
use super::error::{CancelFlag, Refusal, ViewResult};
use super::state::Viewer;

const TOKEN_HEADER: &str = "townclock-token";
const HEADER_BYTES: usize = 64 << 10;
const QUESTION_BYTES: usize = 256 << 10;
const FILE_BYTES: usize = 64 << 20;
const READ_TIMEOUT: Duration = Duration::from_secs(60);
/// Questions beyond these wait their turn.
const THREADS: usize = 16;
/// Trusted types turn any use of `innerHTML` into an error, so text cannot become markup by a slip.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      require-trusted-types-for 'script'";

type Response = hyper::Response<Full<Bytes>>;
type Rejection = (StatusCode, String);

/// Serves on a thread of its own until the process ends. Returns the port.
pub fn serve(listener: std::net::TcpListener, viewer: Arc<Viewer>) -> io::Result<u16> {
    let port = listener.local_addr()?.port();
    let runtime =
        tokio::runtime::Builder::new_current_thread().max_blocking_threads(THREADS).enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    std::thread::Builder::new().spawn(move || runtime.block_on(accept(listener, port, viewer)))?;
    Ok(port)
}

async fn accept(listener: tokio::net::TcpListener, port: u16, viewer: Arc<Viewer>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The process has most likely run out of file descriptors, until some connection ends.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let viewer = viewer.clone();
        let service =
            service_fn(move |request| {
                let viewer = viewer.clone();
                async move {
                    let response = route(request, port, viewer).await;
                    Ok::<_, Infallible>(response.unwrap_or_else(|(status, cause)| {
                        respond(status, "text/plain; charset=utf-8", cause)
                    }))
                }
            });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(READ_TIMEOUT).max_header_size(HEADER_BYTES);
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
    }
}

async fn route(request: Request<Incoming>, port: u16, viewer: Arc<Viewer>) -> Result<Response, Rejection> {
    check_origin(&request, port)?;
    let reply = match (request.method(), request.uri().path()) {
        (&Method::GET, "/api/status") => ResponseBody::from(viewer.status()),
        (&Method::POST, "/api/open") => {
            json!({"file": viewer.keep(&body(request, FILE_BYTES).await?)}).into()
        }
        (&Method::POST, "/api/ask") => {
            let question = body(request, QUESTION_BYTES).await?;
            ask(&question, move |request, cancel| answers::answer(&viewer, request, cancel)).await?
        }
        (&Method::POST, "/api/unlock") => {
            let key = body(request, HEADER_BYTES).await?;
            let access = viewer.editor.get().map(|editor| &editor.access);
            json!({"token": access.and_then(|own| own.unlock(&key)), "session": access.map(|own| &own.session)}).into()
        }
        (&Method::POST, "/api/edit") => {
            let token = request.headers().get(TOKEN_HEADER).map_or(&[][..], HeaderValue::as_bytes);
            if !editor(&viewer)?.access.is_token(token) {
                return Err((
                    StatusCode::FORBIDDEN,
                    "only the page that `townclock view` opened may edit".into(),
                ));
            }
            let edit = body(request, QUESTION_BYTES).await?;
            ask(&edit, move |request, cancel| viewer.editor.wait().answer(&viewer, request, cancel)).await?
        }
        (&Method::GET | &Method::HEAD, path) => {
            let (kind, bytes) =
                assets::find(path).ok_or((StatusCode::NOT_FOUND, "there is no such page".into()))?;
            return Ok(respond(StatusCode::OK, kind, bytes));
        }
        _ => return Err((StatusCode::METHOD_NOT_ALLOWED, "that method means nothing here".into())),
    };
    Ok(match reply {
        ResponseBody::Json(text) => respond(StatusCode::OK, "application/json", text),
        ResponseBody::Bytes(bytes) => respond(StatusCode::OK, "application/octet-stream", bytes),
    })
}

fn editor(viewer: &Viewer) -> Result<&Editor, Rejection> {
    viewer.editor.get().ok_or((StatusCode::FORBIDDEN, "this viewer is read-only".into()))
}

/// Refuses cross-site requests and DNS rebinding, by which another site could reach a loopback port.
fn check_origin(request: &Request<Incoming>, port: u16) -> Result<(), Rejection> {
    let is_own = |authority: &str| {
        let (name, given) = authority.rsplit_once(':').unwrap_or((authority, "80"));
        matches!(name, "127.0.0.1" | "localhost") && given == port.to_string()
    };
    let values =
        |name| request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or_default());
    let hosts: Vec<_> = values(header::HOST).collect();
    if !matches!(hosts[..], [host] if is_own(host)) {
        return Err((
            StatusCode::FORBIDDEN,
            format!("the viewer answers only as 127.0.0.1:{port} or localhost:{port}"),
        ));
    }
    if !values(header::ORIGIN).all(|origin| origin.strip_prefix("http://") == Some(hosts[0])) {
        return Err((StatusCode::FORBIDDEN, "the viewer answers only its own page".into()));
    }
    Ok(())
}

async fn body(request: Request<Incoming>, limit: usize) -> Result<Bytes, Rejection> {
    let too_large =
        || (StatusCode::PAYLOAD_TOO_LARGE, format!("the request is larger than {} KiB", limit >> 10));
    if request.body().size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(READ_TIMEOUT, Limited::new(request.into_body(), limit).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        _ => Err((StatusCode::BAD_REQUEST, "the request was cut short".into())),
    }
}

/// What the library refuses is an answer like any other. Only a malformed question is an HTTP error.
async fn ask<R: DeserializeOwned + Send + 'static>(
    body: &[u8],
    answer: impl FnOnce(R, &CancelFlag) -> ViewResult<ResponseBody> + Send + 'static,
) -> Result<ResponseBody, Rejection> {
    /// When the page hangs up, hyper drops the future that holds this.
    struct CancelOnDrop(CancelFlag);
    impl Drop for CancelOnDrop {
        fn drop(&mut self) {
            self.0.set();
        }
    }
    let request =
        serde_json::from_slice(body).map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    let guard = CancelOnDrop(CancelFlag::default());
    let cancel = guard.0.clone();
    let answer = tokio::task::spawn_blocking(move || answer(request, &cancel)).await;
    let answer = answer.map_err(|_| {
        (StatusCode::INTERNAL_SERVER_ERROR, "Townclock failed; please report what its terminal says".into())
    })?;
    Ok(answer.unwrap_or_else(|Refusal(cause)| json!({"error": cause}).into()))
}

fn respond(status: StatusCode, kind: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
