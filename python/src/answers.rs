//! Turns an answer of any Python type into the text that the library scores.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyInt, PyMapping, PyMemoryView, PySet, PyString};

use crate::convert::EMPTY_SOLUTION;

/// The text of an answer that is missing. It is unreadable, where a blank text is a list of no
/// moves.
const MISSING: &str = "?";

fn wrong_type(value: &Bound<'_, PyAny>) -> PyErr {
    let found = value.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    PyTypeError::new_err(format!(
        "found {found} in an answer; expected a text, None, a list of moves or a list of chat \
         messages"
    ))
}

/// The items of a list, a tuple or the like. Bytes and unordered collections are iterable too, but
/// list no moves.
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
        let spelled = spelled.and_then(|value| value.cast_into::<PyString>().ok());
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

/// A key of a mapping, or an attribute of any other object. `None` if it is absent or is Python's
/// `None`.
fn field<'py>(value: &Bound<'py, PyAny>, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
    let found = match value.cast::<PyMapping>() {
        Ok(mapping) => mapping.contains(name)?.then(|| mapping.get_item(name)).transpose()?,
        Err(_) => value.getattr_opt(name)?,
    };
    Ok(found.filter(|value| !value.is_none()))
}

fn is_message(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(!value.is_instance_of::<PyString>() && field(value, "role")?.is_some())
}

/// What a model has said.
struct Reply {
    text: String,
    /// Whether a server has already moved the reasoning out of the text.
    has_reasoning_apart: bool,
}

/// Whether a message, or a part of its content, has a field of reasoning that is not empty.
fn holds_reasoning(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    for name in ["reasoning_content", "reasoning", "thinking"] {
        if let Some(reasoning) = field(value, name)?
            && reasoning.is_truthy()?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a part of a message's content is text. Others hold reasoning, calls or pictures.
fn is_text_part(part: &Bound<'_, PyAny>) -> PyResult<bool> {
    match field(part, "type")? {
        Some(kind) => Ok(kind.eq("text")? || kind.eq("output_text")?),
        None => Ok(true),
    }
}

/// `None` if the message has no content. The content may be a list of parts.
fn reply_of(message: &Bound<'_, PyAny>) -> PyResult<Option<Reply>> {
    let Some(content) = field(message, "content")? else { return Ok(None) };
    let mut reply = Reply { text: String::new(), has_reasoning_apart: holds_reasoning(message)? };
    let parts = if content.is_instance_of::<PyString>() { vec![content] } else { items(&content)? };
    for part in parts {
        if part.is_instance_of::<PyString>() {
            reply.text += &move_text(&part)?;
        } else if !is_text_part(&part)? {
            reply.has_reasoning_apart |= holds_reasoning(&part)?;
        } else if let Some(words) = field(&part, "text")? {
            reply.text += &words.str()?.to_string_lossy();
        }
    }
    Ok(Some(reply))
}

/// The last assistant message, if there is one and it has content.
fn last_reply(messages: &[Bound<'_, PyAny>]) -> PyResult<Option<Reply>> {
    for message in messages.iter().rev() {
        let role = field(message, "role")?.ok_or_else(|| wrong_type(message))?;
        if role.eq("assistant")? {
            return reply_of(message);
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

/// A reply that lacks `reasoning_end` has no answer, unless its reasoning stands apart. A lone
/// surrogate becomes U+FFFD.
pub fn answer_text(answer: &Bound<'_, PyAny>, reasoning_end: Option<&str>) -> PyResult<String> {
    if reasoning_end == Some("") {
        return Err(PyValueError::new_err("reasoning_end must not be empty"));
    }
    let reply = if answer.is_instance_of::<PyString>() {
        Some(Reply { text: move_text(answer)?, has_reasoning_apart: false })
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
    let Some(reply) = reply else { return Ok(MISSING.into()) };
    let Some(end) = reasoning_end else { return Ok(reply.text) };
    if reply.has_reasoning_apart && !reply.text.contains(end) && !reply.text.trim().is_empty() {
        return Ok(reply.text);
    }
    Ok(throughway::after_reasoning(&reply.text, end).unwrap_or(MISSING).into())
}
