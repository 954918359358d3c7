//! Scopes, and those that they imply.

use std::collections::BTreeMap;

/// For each scope, the narrower ones that it includes.
pub(super) struct ScopeTree(pub(super) BTreeMap<String, Vec<String>>);

impl ScopeTree {
    pub(super) fn expand(&self, mut scopes: Vec<String>) -> Vec<String> {
        let mut next = 0;
        while let Some(scope) = scopes.get(next) {
            for implied in self.0.get(scope).into_iter().flatten() {
                if !scopes.contains(implied) {
                    scopes.push(implied.clone());
                }
            }
            next += 1;
        }
        scopes
    }
}

/// RFC 6749's syntax, which also keeps a scope from breaking out of a challenge's quotes.
pub(super) fn is_scope(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\'))
}
