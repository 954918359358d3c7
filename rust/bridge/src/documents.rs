//! Requests about the files that operators write, which need no server.

use graft_engine::policy::edit_key_file;

use crate::message::{Answer, Kind, take_field};

pub(crate) fn process(mut input: &[u8]) -> Result<Answer, Answer> {
    let (job, arguments) = take_field(&mut input)
        .zip(take_field(&mut input))
        .ok_or_else(|| Answer::refused("The request lacks its job or its arguments."))?;
    let result = match job {
        b"readToolFile" => graft_toolfile::read(arguments, input),
        b"toolFileSchema" => graft_toolfile::schema(arguments),
        b"editKeyFile" => edit_key_file(arguments, input),
        _ => Err("There is no such job.".into()),
    };
    Ok(Answer::carrying(Kind::Done, result.map_err(Answer::refused)?.to_string()))
}
