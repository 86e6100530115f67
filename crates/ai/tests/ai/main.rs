mod dungeons;
mod paths;
mod planning;
mod steering;
