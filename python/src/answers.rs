//! Turns an answer of any Python type into the text that the library scores.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyInt, PyMapping, PyMemoryView, PySet, PyString};

use crate::convert::EMPTY_SOLUTION;

/// The text of an answer that is missing. It is unreadable, where a blank text is a list of no moves.
const MISSING: &str = "?";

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
    let mut parts = Vec::new();
    for part in items(step)? {
        if !(part.is_instance_of::<PyString>()
            || part.is_instance_of::<PyInt>()
            || part.hasattr("__index__")?)
        {
            return Err(wrong_type(&part));
        }
        parts.push(part.str()?.to_string_lossy().into_owned());
    }
    Ok(parts.join(" "))
}

/// A key of a mapping, or an attribute of any other object. `None` if it is absent or is Python's `None`.
fn field<'py>(value: &Bound<'py, PyAny>, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
    let found = match value.cast::<PyMapping>() {
        Ok(mapping) => mapping.contains(name)?.then(|| mapping.get_item(name)).transpose()?,
        Err(_) => value.getattr_opt(name)?,
    };
    Ok(found.filter(|it| !it.is_none()))
}

fn is_message(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(!value.is_instance_of::<PyString>() && field(value, "role")?.is_some())
}

/// The text of a message's content, which may be a list of parts. Parts of other types hold reasoning, calls or pictures.
fn content_text(content: &Bound<'_, PyAny>) -> PyResult<String> {
    if content.is_instance_of::<PyString>() {
        return move_text(content);
    }
    let mut text = String::new();
    for part in items(content)? {
        if part.is_instance_of::<PyString>() {
            text += &move_text(&part)?;
        } else if field(&part, "type")?
            .map_or(Ok(true), |kind| PyResult::Ok(kind.eq("text")? || kind.eq("output_text")?))?
            && let Some(words) = field(&part, "text")?
        {
            text += &words.str()?.to_string_lossy();
        }
    }
    Ok(text)
}

/// The text of the last assistant message, if there is one and it has content.
fn last_reply(messages: &[Bound<'_, PyAny>]) -> PyResult<Option<String>> {
    for message in messages.iter().rev() {
        if field(message, "role")?.ok_or_else(|| wrong_type(message))?.eq("assistant")? {
            return field(message, "content")?.map(|content| content_text(&content)).transpose();
        }
    }
    Ok(None)
}

fn list_text(moves: &[Bound<'_, PyAny>]) -> PyResult<String> {
    let mut text = String::from("<answer>");
    for step in moves {
        let step = move_text(step)?;
        // An empty move would read as the empty list, which is a claim.
        text.extend([
            "[",
            if step.contains(char::is_alphanumeric) { &step } else { MISSING },
            "]\n",
        ]);
    }
    Ok(text + "</answer>")
}

/// A reply that lacks `reasoning_end` has no answer. A lone surrogate becomes U+FFFD.
pub fn answer_text(answer: &Bound<'_, PyAny>, reasoning_end: Option<&str>) -> PyResult<String> {
    if reasoning_end == Some("") {
        return Err(PyValueError::new_err("reasoning_end must not be empty"));
    }
    let reply = if answer.is_instance_of::<PyString>() {
        Some(move_text(answer)?)
    } else if answer.is_none() {
        None
    } else if is_message(answer)? {
        last_reply(std::slice::from_ref(answer))?
    } else {
        let items = items(answer)?;
        match items.first() {
            None if EMPTY_SOLUTION.has_instance(answer)? => return Ok("[]".into()),
            // Frameworks pass a plain empty list for a rollout that failed.
            None => None,
            Some(first) if is_message(first)? => last_reply(&items)?,
            Some(_) => return list_text(&items),
        }
    };
    Ok(match (reply, reasoning_end) {
        (Some(reply), None) => reply,
        (Some(reply), Some(end)) => {
            throughway::after_reasoning(&reply, end).unwrap_or(MISSING).into()
        }
        (None, _) => MISSING.into(),
    })
}
