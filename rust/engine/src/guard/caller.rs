//! Who is calling.

/// A caller is an authenticator and a name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Caller {
    /// What vouched for the name, such as `key` or `oauth`.
    pub authenticator: &'static str,
    /// The caller's name.
    pub name: String,
    /// What the caller has been granted.
    pub scopes: Vec<String>,
}
