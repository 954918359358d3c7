//! New keys and writers from a tool file, which take effect with its tools or not at all.

use std::sync::Arc;

use super::access::KeyTable;
use super::permission::Grants;
use super::{Policy, PolicySettings};
use crate::caller::CallerList;

/// While it lives, new tools are checked against these callers.
pub(crate) struct ProposedCallers<'p> {
    policy: &'p Policy,
    keys: Arc<KeyTable>,
    grants: Arc<Grants>,
}

impl Policy {
    /// Reads only the settings' keys and writers.
    pub(crate) fn propose_callers(
        &self,
        settings: &PolicySettings,
        problems: &mut Vec<String>,
    ) -> ProposedCallers<'_> {
        let keys = self.access.keys.fixed_in(settings, problems);
        let (writers, fixed_callers) = (CallerList::new(&settings.writers), self.access.fixed_callers(&keys));
        let grants = Arc::new(Grants { writers, fixed_callers });
        self.permissions.proposed.store(Some(grants.clone()));
        ProposedCallers { policy: self, keys, grants }
    }
}

impl ProposedCallers<'_> {
    pub(crate) fn accept(self) {
        self.policy.permissions.grants.store(self.grants.clone());
        self.policy.access.keys.set_fixed(self.keys.clone());
    }
}

impl Drop for ProposedCallers<'_> {
    fn drop(&mut self) {
        self.policy.permissions.proposed.store(None);
    }
}
