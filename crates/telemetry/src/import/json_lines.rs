//! Reads events from JSON Lines.

use std::io::BufRead;

use serde_json::{Map, Value};
use throng_content::Problem;

use super::{
    Intake,
    cells::{COLUMNS, Cells},
    text::{Source, decode, unreadable},
};

pub fn read(source: &mut Source, intake: &mut Intake) -> Result<(), Problem> {
    let mut bytes = Vec::new();
    for line in 1.. {
        bytes.clear();
        if source.read_until(b'\n', &mut bytes).map_err(|cause| unreadable(intake.path, &cause))?
            == 0
        {
            break;
        }
        let text = decode(&bytes);
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if text.is_empty() {
            continue;
        }
        let object: Map<String, Value> = serde_json::from_str(text).map_err(|error| {
            let cause = format!(
                "this line is not one JSON object: it goes wrong at column {}",
                error.column()
            );
            intake.problem(line, cause).with_help("JSON Lines has one whole object on each line")
        })?;
        let mut cells = Cells::default();
        for (key, value) in &object {
            let Some(column) = COLUMNS.iter().position(|it| it.eq_ignore_ascii_case(key.trim()))
            else {
                continue;
            };
            cells[column] = match value {
                _ if !cells[column].is_empty() => {
                    return Err(
                        intake.problem(line, format!("this has `{}` twice", COLUMNS[column]))
                    );
                }
                Value::Null => continue,
                Value::String(text) => text.trim().into(),
                Value::Number(number) => number.to_string().into(),
                _ => {
                    return Err(intake
                        .problem(line, format!("`{}` must be text or a number", COLUMNS[column])));
                }
            };
        }
        intake.add(line, &cells)?;
    }
    Ok(())
}
