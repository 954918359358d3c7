//! The facade, for the JVM.

use std::ffi::c_void;

use arrayvec::ArrayVec;
use jni::errors::{Error, ThrowRuntimeExAndDefault};
use jni::objects::{JByteArray, JClass, JObject, JString, JValue};
use jni::strings::JNIString;
use jni::sys::{JNI_ERR, JNI_VERSION_1_8, jint, jlong};
use jni::{Env, EnvUnowned, JavaVM, NativeMethod, jni_sig, jni_str};

use crate::facade::{Crossing, cross};
use crate::message::Answer;

const JOINED_SIZE: usize = 1024;

/// Binds the native methods to the class that is loading us, whatever package a shading tool has moved it to.
///
/// # Safety
///
/// `vm` must point to the JVM that loads this library, as it does when that JVM calls this.
#[unsafe(no_mangle)]
unsafe extern "system" fn JNI_OnLoad(vm: *mut jni::sys::JavaVM, _: *mut c_void) -> jint {
    // SAFETY: the caller vouches for the pointer. The thread is Java's own, so nothing gets attached.
    let bound = std::panic::catch_unwind(|| unsafe { JavaVM::from_raw(vm) }.with_local_frame(8, bind));
    if matches!(bound, Ok(Ok(()))) { JNI_VERSION_1_8 } else { JNI_ERR }
}

fn bind(env: &mut Env<'_>) -> Result<(), Error> {
    let property = env.new_string("mcpgraft.native.class")?;
    let name = env.call_static_method(
        jni_str!("java/lang/System"),
        jni_str!("getProperty"),
        jni_sig!("(Ljava/lang/String;)Ljava/lang/String;"),
        &[JValue::from(&property)],
    )?;
    let name = env.cast_local::<JString<'_>>(name.l()?)?.try_to_string(env)?;
    let class = env.find_class(JNIString::new(name.replace('.', "/")))?;
    // SAFETY: the signature is that of `java_cross`, and the method is static.
    unsafe {
        let method = NativeMethod::from_raw_parts(
            jni_str!("cross"),
            jni_str!("(IJJ[BI[B)[B"),
            java_cross as *mut c_void,
        );
        env.register_native_methods(&class, &[method])?;
    }
    // SAFETY: the signature is that of `java_open`, and the method is static.
    let opens = unsafe {
        let method = NativeMethod::from_raw_parts(
            jni_str!("open"),
            jni_str!("(Ljava/lang/reflect/Field;)V"),
            java_open as *mut c_void,
        );
        env.register_native_methods(&class, &[method])
    };
    if opens.is_err() {
        // A jar of another version, which must get as far as its own check of the version.
        env.exception_clear();
    }
    Ok(())
}

/// Sets the flag that `setAccessible` sets. Java then reads the field itself, so no call crosses for it.
extern "system" fn java_open<'local>(mut env: EnvUnowned<'local>, _: JClass<'local>, field: JObject<'local>) {
    env.with_env(|env| env.set_field(&field, jni_str!("override"), jni_sig!("Z"), JValue::Bool(true)))
        .resolve::<ThrowRuntimeExAndDefault>()
}

/// Returns null if the answer fits in `output`, and else a new array that holds it.
extern "system" fn java_cross<'local>(
    mut env: EnvUnowned<'local>,
    _: JClass<'local>,
    request: jint,
    handle: jlong,
    number: jlong,
    input: JByteArray<'local>,
    length: jint,
    output: JByteArray<'local>,
) -> JByteArray<'local> {
    env.with_env(|env| -> Result<_, Error> {
        let [request, detail, ..] = request.to_le_bytes();
        #[cfg(windows)]
        if request == crate::Request::ClaimOutput as u8 {
            divert_standard_output(env)?;
        }
        let crossing = Crossing { request, detail, handle: handle as u64, number: number as u64 };
        cross(crossing, env, |env| read(env, &input, length), |env, answer| deliver(env, answer, &output))
    })
    .resolve::<ThrowRuntimeExAndDefault>()
}

/// Windows has no `dup2`, so the JVM's own record of standard output is pointed at standard error. That
/// reaches loggers that kept the old `System.out`, and only JNI may write the field on every JDK.
#[cfg(windows)]
fn divert_standard_output(env: &mut Env<'_>) -> Result<(), Error> {
    let class = env.find_class(jni_str!("java/io/FileDescriptor"))?;
    let out = env.get_static_field(&class, jni_str!("out"), jni_sig!("Ljava/io/FileDescriptor;"))?.l()?;
    let err = env.get_static_field(&class, jni_str!("err"), jni_sig!("Ljava/io/FileDescriptor;"))?.l()?;
    let handle = env.get_field(&err, jni_str!("handle"), jni_sig!("J"))?.j()?;
    env.set_field(&out, jni_str!("handle"), jni_sig!("J"), JValue::Long(handle))
}

fn deliver<'local>(
    env: &mut Env<'local>,
    answer: &Answer,
    output: &JByteArray<'_>,
) -> Result<JByteArray<'local>, Error> {
    if answer.len() <= output.len(env)? {
        return write(env, answer, output).map(|()| JByteArray::default());
    }
    // If the heap has no room for the rest, the header still tells Java which job to fail.
    output.set_region(env, 0, signed(&answer.header()))?;
    let larger = JByteArray::new(env, answer.len())?;
    write(env, answer, &larger).map(|()| larger)
}

fn read(env: &Env<'_>, array: &JByteArray<'_>, length: jint) -> Result<Vec<u8>, Error> {
    let mut bytes = vec![0_u8; usize::try_from(length).unwrap_or(0)];
    if !bytes.is_empty() {
        // SAFETY: `u8` and `i8` have one layout, and every value is valid for both.
        array.get_region(env, 0, unsafe {
            std::slice::from_raw_parts_mut(bytes.as_mut_ptr().cast(), bytes.len())
        })?;
    }
    Ok(bytes)
}

fn write(env: &Env<'_>, answer: &Answer, array: &JByteArray<'_>) -> Result<(), Error> {
    let parts = [&answer.header()[..], &answer.fields, &answer.payload];
    // Each call into the JVM costs more than joining a small answer first.
    let mut joined = ArrayVec::<u8, JOINED_SIZE>::new();
    if parts.iter().all(|part| joined.try_extend_from_slice(part).is_ok()) {
        return array.set_region(env, 0, signed(&joined));
    }
    let mut start = 0;
    for part in parts.into_iter().filter(|part| !part.is_empty()) {
        array.set_region(env, start as jint, signed(part))?;
        start += part.len();
    }
    Ok(())
}

fn signed(bytes: &[u8]) -> &[i8] {
    // SAFETY: `u8` and `i8` have one layout, and every value is valid for both.
    unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len()) }
}
