"""The Joint panel, and the bar of kinds that goes with the Joint tool."""

from web.model import joints
from web.model.bodies import counted
from web.model.gravity import gravity_fields
from web.model.joint_fields import joint_buttons, joint_facts, joint_fields
from web.ui import dom
from web.ui.dom import make, set_attribute, set_text, show
from web.ui.workspace import Workspace


class JointPanel:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._form, self._list = workspace.form("joint-form", edits=True), workspace.form("joint-list")
        dom.by_id("joint-kinds").replaceChildren(
            *(
                make(
                    "button", kind.title(), id=f"joint-kind-{kind}", data_action="joint-kind", data_value=kind
                )
                for kind in joints.KINDS
            )
        )

    def refresh(self) -> None:
        editor, document = self.workspace.editor, self.workspace.editor.document
        show("joint-kinds", self.workspace.tool.name == "joint")
        for kind in joints.KINDS:
            set_attribute(f"joint-kind-{kind}", "aria-pressed", str(kind == editor.joint_kind).lower())
        joint, body = (
            document.joint,
            document.body(document.selection[0]) if len(document.selection) == 1 else None,
        )
        show("joint-panel", joint)
        show("body-joints", body and body.joints)
        set_text("body-joint-count", counted(len(body.joints), "joint") if body else "")
        self._list.show(joint_buttons(document, body) if body else [], body and body.id)
        subject = joint and (joint.kind, joint.a.id, joint.b and joint.b.id)  # a moved anchor changes the id
        self._form.show(gravity_fields(editor) + joint_fields(document, joint) if joint else [], subject)
        if joint:
            set_text("joint-kind", joint.kind.title())
            dom.set_facts("joint-facts", joint_facts(joint))
