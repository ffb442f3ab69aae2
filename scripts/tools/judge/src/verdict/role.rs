//! The parts that helper programs play.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Checker,
    Interactor,
    Generator,
    Reference,
    Validator,
}

impl Role {
    pub const ALL: [Role; 5] =
        [Role::Checker, Role::Interactor, Role::Generator, Role::Reference, Role::Validator];
    /// Those that decide a verdict. The others make cases.
    pub const JUDGING: [Role; 2] = [Role::Checker, Role::Interactor];

    /// As in its option, and in the name of a problem's example.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// At most one program in each role.
#[derive(Clone, Debug)]
pub struct Helpers<P>(pub BTreeMap<Role, P>);

impl<P> Default for Helpers<P> {
    fn default() -> Helpers<P> {
        Helpers(BTreeMap::new())
    }
}

impl<P> Helpers<P> {
    pub fn get(&self, role: Role) -> Option<&P> {
        self.0.get(&role)
    }

    pub fn has(&self, role: Role) -> bool {
        self.0.contains_key(&role)
    }

    /// Whether one of them gives the verdict, so that a case needs no expected output.
    pub fn decide(&self) -> bool {
        Role::JUDGING.into_iter().any(|role| self.has(role))
    }
}
