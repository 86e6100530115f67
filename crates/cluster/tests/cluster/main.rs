mod links;
mod sectors;
mod wardens;
