mod budget;
mod buildings;
mod changes;
mod crowds;
mod grids;
mod lab;
mod land;
