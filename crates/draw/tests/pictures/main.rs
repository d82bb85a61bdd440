//! What scenes look like.

mod graphics;
mod scenes;
mod text;
