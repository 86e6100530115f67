mod links;
mod sectors;
