//! Turns an answer of any Python type into the text that the library scores.

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyInt, PyMapping, PyMemoryView, PySet, PyString};

fn wrong_type(value: &Bound<'_, PyAny>) -> PyErr {
    let found = value.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    PyTypeError::new_err(format!(
        "found {found} in an answer; expected a text, None, a list of moves or a list of chat messages"
    ))
}

/// The items of a list, a tuple or the like. Bytes and unordered collections are iterable too, but list no moves.
fn items<'py>(value: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let is_bytes = value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyByteArray>()
        || value.is_instance_of::<PyMemoryView>();
    if is_bytes || value.is_instance_of::<PySet>() || value.cast::<PyMapping>().is_ok() {
        return Err(wrong_type(value));
    }
    value.try_iter().map_err(|_| wrong_type(value))?.collect()
}

/// A move as it is written: a text, or a sequence such as a point.
pub fn move_text(step: &Bound<'_, PyAny>) -> PyResult<String> {
    if let Ok(text) = step.cast::<PyString>() {
        // A `Move` remembers the direction that it was given with.
        let spelled = if step.is_exact_instance_of::<PyString>() {
            None
        } else {
            step.getattr_opt(intern!(step.py(), "_spelled"))?
        };
        let spelled = spelled.and_then(|it| it.cast_into::<PyString>().ok());
        return Ok(spelled.as_ref().unwrap_or(text).to_string_lossy().into());
    }
    let part = |part: &Bound<'_, PyAny>| match part.is_instance_of::<PyString>()
        || part.is_instance_of::<PyInt>()
        || part.hasattr("__index__")?
    {
        true => Ok(part.str()?.to_string_lossy().into_owned()),
        false => Err(wrong_type(part)),
    };
    Ok(items(step)?.iter().map(part).collect::<PyResult<Vec<_>>>()?.join(" "))
}

/// The text of an answer that is missing. It is unreadable, where a blank text is a list of no moves.
const MISSING: &str = "?";

/// The text of the last assistant message. Its content may be a list of parts.
fn last_reply(messages: &[Bound<'_, PyAny>]) -> PyResult<String> {
    for message in messages.iter().rev() {
        if !message.get_item("role").map_err(|_| wrong_type(message))?.eq("assistant")? {
            continue;
        }
        let content = message.call_method1("get", ("content",))?;
        if content.is_none() || content.is_instance_of::<PyString>() {
            return answer_text(&content);
        }
        let texts = items(&content)?
            .into_iter()
            .filter_map(|part| part.get_item("text").ok()?.cast_into::<PyString>().ok());
        return Ok(texts.map(|text| text.to_string_lossy().into_owned()).collect());
    }
    Ok(MISSING.into())
}

/// A lone surrogate becomes U+FFFD.
pub fn answer_text(answer: &Bound<'_, PyAny>) -> PyResult<String> {
    if answer.is_instance_of::<PyString>() {
        return move_text(answer);
    } else if answer.is_none() {
        return Ok(MISSING.into());
    }
    let items = items(answer)?;
    match items.first() {
        None => Ok("[]".into()),
        Some(first) if !first.is_instance_of::<PyString>() && first.cast::<PyMapping>().is_ok() => {
            last_reply(&items)
        }
        Some(_) => {
            let lines = items
                .iter()
                .map(|step| Ok(format!("[{}]\n", move_text(step)?)))
                .collect::<PyResult<String>>()?;
            Ok(format!("<answer>{lines}</answer>"))
        }
    }
}
