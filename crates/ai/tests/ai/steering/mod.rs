mod company;
mod crowds;
mod field;
mod ground;
mod repeating;
mod routes;
mod wishes;
