//! The methods that stand for a whole file when it is compared with another.

use crate::java::{CodeKind, JavaFile, Method};

/// Its outermost methods. Accessors match anything, so those under `min_tokens` count only in a
/// file that has nothing else.
pub fn compared_methods(file: JavaFile, min_tokens: usize) -> Vec<Method> {
    let outermost = file
        .methods
        .into_iter()
        .filter(|method| method.parent.is_none() && method.code.kind != CodeKind::Block);
    let (large, small): (Vec<_>, Vec<_>) =
        outermost.partition(|method| method.code.body().len() >= min_tokens);
    if large.is_empty() { small } else { large }
}
