mod paths;
mod planning;
mod steering;
