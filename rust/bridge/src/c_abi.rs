//! The facade, for C.

use std::convert::Infallible;
use std::ptr::slice_from_raw_parts_mut;

use crate::facade::{Crossing, cross};
use crate::message::Kind;

/// An answer, which the host gives back to `mcp_graft_answer_free`.
#[repr(C)]
pub struct CAnswer {
    /// What the answer is.
    pub kind: Kind,
    /// To a worker: start another worker before acting on this. With `Begin`: the stream is mostly idle.
    pub flag: bool,
    /// A handle, a job's id, a port, a limit or an HTTP status.
    pub number: u64,
    /// The kind's fields, then its payload. It does not end in a zero byte.
    pub bytes: *mut u8,
    /// How many bytes there are.
    pub length: usize,
}

/// Makes one request, from any thread. `payload` is copied.
///
/// # Safety
///
/// `payload` must be null or point to `length` readable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mcp_graft_cross(
    request: u8,
    detail: u8,
    handle: u64,
    number: u64,
    payload: *const u8,
    length: usize,
) -> CAnswer {
    let payload = if payload.is_null() {
        &[]
    } else {
        // SAFETY: the caller vouches for a pointer that is not null.
        unsafe { std::slice::from_raw_parts(payload, length) }
    };
    let Ok(answer) = cross(
        Crossing { request, detail, handle, number },
        payload,
        |payload| Ok::<_, Infallible>(payload.to_vec()),
        |_, answer| {
            let bytes = Box::into_raw([&answer.fields[..], &answer.payload].concat().into_boxed_slice());
            let (kind, flag, number) = (answer.kind, answer.flag, answer.number);
            Ok(CAnswer { kind, flag, number, bytes: bytes.cast(), length: bytes.len() })
        },
    );
    answer
}

/// Frees an answer's bytes and clears them, so a second call does nothing.
///
/// # Safety
///
/// `answer` must be null, or point to an answer as `mcp_graft_cross` returned it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mcp_graft_answer_free(answer: *mut CAnswer) {
    // SAFETY: the caller vouches for a pointer that is not null.
    if let Some(answer) = unsafe { answer.as_mut() }.filter(|answer| !answer.bytes.is_null()) {
        // SAFETY: these are the parts of a box from `mcp_graft_cross`, and they are cleared next.
        drop(unsafe { Box::from_raw(slice_from_raw_parts_mut(answer.bytes, answer.length)) });
        (answer.bytes, answer.length) = (std::ptr::null_mut(), 0);
    }
}

#[cfg(test)]
mod tests {
    use std::ptr::{null, null_mut};

    use super::*;
    use crate::message::Request;

    #[test]
    fn the_committed_header_is_what_cbindgen_generates() {
        let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
        let bindings =
            cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap();
        if std::env::var_os("UPDATE_HEADER").is_some() {
            bindings.write_to_file("include/mcp_graft.h");
        }
        let mut generated = Vec::new();
        bindings.write(&mut generated);
        let committed = std::fs::read_to_string("include/mcp_graft.h").unwrap().replace('\r', "");
        assert!(committed.as_bytes() == generated, "run: UPDATE_HEADER=1 cargo test -p graft-bridge");
    }

    #[test]
    fn null_pointers_unknown_requests_and_a_second_free_do_no_harm() {
        for (request, kind) in [(Request::Open as u8, Kind::Refused), (200, Kind::Refused), (0, Kind::Done)] {
            // SAFETY: each pointer is null, or to an answer that was just returned.
            unsafe {
                let mut answer = mcp_graft_cross(request, 0, 0, 0, null(), 99);
                assert_eq!((answer.kind, answer.length > 0), (kind, true));
                mcp_graft_answer_free(&mut answer);
                mcp_graft_answer_free(&mut answer);
                mcp_graft_answer_free(null_mut());
                assert_eq!(answer.length, 0);
            }
        }
    }
}
