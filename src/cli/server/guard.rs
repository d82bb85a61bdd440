//! Keeps other web sites out: they can make a browser send requests here, but not under our name.

use super::{MOST_REQUEST_BYTES, MOST_SCREENSHOT_BYTES};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use std::net::SocketAddr;

/// Pictures carry their own style sheets; scripts come only from our files.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; \
    base-uri 'none'; object-src 'none'; frame-ancestors 'none'";

pub async fn check(
    State(address): State<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let most = match request.uri().path() {
        "/api/screenshot" => MOST_SCREENSHOT_BYTES,
        _ => MOST_REQUEST_BYTES,
    };
    DefaultBodyLimit::max(most).apply(&mut request);
    let length = only(request.headers(), header::CONTENT_LENGTH).and_then(|text| text.parse().ok());
    let mut response = if !is_ours(request.headers(), address) {
        let why = "This studio answers only its own page.\n这个工作室只响应它自己的页面。\n";
        (StatusCode::FORBIDDEN, why).into_response()
    } else if length.is_some_and(|length: u64| length > most as u64) {
        StatusCode::PAYLOAD_TOO_LARGE.into_response()
    } else {
        next.run(request).await
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
        (
            HeaderName::from_static("cross-origin-resource-policy"),
            "same-origin",
        ),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

fn only(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    match Vec::from_iter(headers.get_all(name))[..] {
        [value] => value.to_str().ok(),
        _ => None,
    }
}

fn is_ours(headers: &HeaderMap, address: SocketAddr) -> bool {
    let Some(host) = only(headers, header::HOST).filter(|host| names(host, address)) else {
        return false;
    };
    let origin = only(headers, header::ORIGIN).and_then(|origin| origin.strip_prefix("http://"));
    !headers.contains_key(header::ORIGIN) || origin == Some(host)
}

/// No domain name but `localhost` will do, since its owner could point it here. The port may be
/// any, as it is when forwarded: another port of this machine is kept out by its `Origin`.
fn names(host: &str, address: SocketAddr) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    let ip = address.ip();
    match format!("{name}:0")
        .parse()
        .map(|named: SocketAddr| named.ip())
    {
        Ok(named) => named == ip || named.is_loopback() || ip.is_unspecified(),
        Err(_) => name.eq_ignore_ascii_case("localhost"),
    }
}

#[cfg(test)]
mod tests {
    use super::names;

    #[test]
    fn a_host_must_be_localhost_or_the_address_listened_on() {
        let accepts = |address: &str, host| names(host, address.parse().unwrap());
        assert!(accepts("127.0.0.1:8046", "127.0.0.1:8046"));
        assert!(accepts("127.0.0.1:8046", "LocalHost:8046"));
        assert!(accepts("[::1]:80", "[::1]"));
        assert!(accepts("0.0.0.0:8046", "192.0.2.7:8046"));
        assert!(accepts("127.0.0.1:8046", "localhost:9000"));
        assert!(accepts("127.0.0.1:8046", "127.0.0.1"));
        for host in [
            "localhost:x",
            "localhost:1.example",
            "192.0.2.7:8046",
            "localhost.example:8046",
            "",
        ] {
            assert!(!accepts("127.0.0.1:8046", host), "{host}");
        }
        assert!(!accepts("0.0.0.0:8046", "example.test:8046"));
    }
}
