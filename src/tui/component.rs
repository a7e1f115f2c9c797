//! The contract of a screen, a view or a family of commands.

use super::context::Context;
use super::effect::{Action, Envelope, Response};

/// Something that owns its state, and changes it only in answer to its own actions.
///
/// Keys, choices in menus, answers to prompts and the results of tasks all arrive as actions.
pub trait Component {
    type Action: Action + Clone;

    fn update(&mut self, action: Self::Action, context: &Context) -> Response;
}

/// A component, whatever the type of its actions.
pub trait Recipient {
    /// None if the action is another's.
    fn receive(&mut self, envelope: &Envelope, context: &Context) -> Option<Response>;
}

impl<C: Component> Recipient for C {
    fn receive(&mut self, envelope: &Envelope, context: &Context) -> Option<Response> {
        let action = envelope.open::<C::Action>()?;
        Some(self.update(action.clone(), context))
    }
}

/// Gives an action to the one of `recipients` that owns it.
pub fn deliver(
    recipients: &mut [&mut dyn Recipient],
    envelope: &Envelope,
    context: &Context,
) -> Option<Response> {
    recipients
        .iter_mut()
        .find_map(|recipient| recipient.receive(envelope, context))
}
