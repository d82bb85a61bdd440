//! What scenes look like.

mod scenes;
mod text;
