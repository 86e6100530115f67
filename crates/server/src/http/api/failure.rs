//! How the API says no.

use std::time::Duration;

use axum::{
    Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};
use throng_content::{Printable, Problem};
use throng_store::accounts::AccountError;
use throng_wire::action::{Refusal, RefusalReason};

use crate::content::edits::EditError;

pub struct Failure {
    status: StatusCode,
    error: String,
    retry_s: Option<u64>,
    /// With files, for the Studio.
    problems: Vec<Value>,
}

impl Failure {
    pub fn new(status: StatusCode, error: impl Into<String>) -> Failure {
        Failure { status, error: error.into(), retry_s: None, problems: Vec::new() }
    }

    pub fn with_problems(error: &str, problems: Vec<Value>) -> Failure {
        Failure { problems, ..Failure::new(StatusCode::UNPROCESSABLE_ENTITY, error) }
    }

    pub fn too_soon(wait: Duration) -> Failure {
        let retry_s = wait.as_secs() + 1;
        let error = format!("too many attempts; try again in {retry_s} s");
        Failure { retry_s: Some(retry_s), ..Failure::new(StatusCode::TOO_MANY_REQUESTS, error) }
    }

    /// The cause is for the log alone.
    pub fn ours(cause: impl ToString) -> Failure {
        tracing::warn!("a request failed: {}", Printable(&cause.to_string()));
        Failure::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "the server cannot do that just now; try again soon",
        )
    }
}

impl From<throng_store::Error> for Failure {
    fn from(error: throng_store::Error) -> Failure {
        Failure::ours(error)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Failure {
        Failure::with_problems(problem.cause(), vec![problem.to_json()])
    }
}

impl From<EditError> for Failure {
    fn from(error: EditError) -> Failure {
        match error {
            EditError::File(problem) => problem.into(),
            EditError::Store(error) => error.into(),
        }
    }
}

impl From<AccountError> for Failure {
    fn from(error: AccountError) -> Failure {
        let status = match error {
            AccountError::BadName | AccountError::BadPassword => StatusCode::BAD_REQUEST,
            AccountError::Taken | AccountError::Registered => StatusCode::CONFLICT,
            AccountError::Unknown => StatusCode::NOT_FOUND,
            AccountError::WrongPassword | AccountError::Expired => StatusCode::UNAUTHORIZED,
            AccountError::Store(error) => return error.into(),
        };
        Failure::new(status, error.to_string())
    }
}

impl From<Refusal> for Failure {
    fn from(Refusal { reason, detail, .. }: Refusal) -> Failure {
        let is_ours = reason == RefusalReason::Unsaved;
        Failure::new(
            if is_ours { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::BAD_REQUEST },
            detail,
        )
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let mut body = json!({ "error": self.error });
        if !self.problems.is_empty() {
            body["problems"] = self.problems.into();
        }
        let mut response = (self.status, Json(body)).into_response();
        response
            .headers_mut()
            .extend(self.retry_s.map(|seconds| (header::RETRY_AFTER, seconds.into())));
        response
    }
}
