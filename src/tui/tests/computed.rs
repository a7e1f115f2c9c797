//! Computed columns.

use super::Session;
use crate::command::shell_command;

#[test]
fn a_column_is_added_renamed_in_its_role_removed_and_brought_back() {
    let mut session = Session::open("@stackloss");
    let command = |session: &Session| shell_command(session.app.context().settings());
    let last_value = |session: &Session| {
        let columns = session.app.context().table().columns();
        columns.last().unwrap().values()[0]
    };
    session.press("=").shows("NAME = FORMULA");
    session.enter("twice = 2*stack_los").shows("stack_loss?");
    session.enter("twice = 2*stack_loss").press("y");
    assert_eq!(last_value(&session), 84.0);
    assert!(command(&session).contains("--let 'twice = 2*stack_loss'"));
    assert!(command(&session).contains("-y twice"));

    session.press("= Enter").enter("thrice = 3*stack_loss");
    assert_eq!(last_value(&session), 126.0);
    assert!(command(&session).contains("-y thrice"));

    session.press("=").enter("remove");
    assert_eq!(last_value(&session), 42.0);
    assert!(!command(&session).contains("thrice"));
    session.press("u");
    assert_eq!(last_value(&session), 126.0);
}
