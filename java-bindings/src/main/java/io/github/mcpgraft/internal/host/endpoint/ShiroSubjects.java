package io.github.mcpgraft.internal.host.endpoint;

import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.host.identity.ShiroUser;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import org.apache.shiro.mgt.DefaultSecurityManager;
import org.apache.shiro.mgt.SubjectFactory;
import org.apache.shiro.session.Session;
import org.apache.shiro.subject.Subject;
import org.apache.shiro.subject.SubjectContext;

/** Has Shiro's filter make a ticket's user the subject of its request. */
final class ShiroSubjects implements SubjectFactory {
  private final Methods methods = new Methods();
  private final DefaultSecurityManager manager;
  private final SubjectFactory usual;
  private final Object issuer;

  private ShiroSubjects(DefaultSecurityManager manager, Object issuer) {
    this.manager = manager;
    this.issuer = issuer;
    usual = manager.getSubjectFactory();
  }

  /** Joins this manager, until the result is run. */
  static Runnable install(Object manager, Object issuer) {
    ShiroSubjects subjects = new ShiroSubjects((DefaultSecurityManager) manager, issuer);
    subjects.manager.setSubjectFactory(subjects);
    return subjects::remove;
  }

  private void remove() {
    if (manager.getSubjectFactory() == this) {
      manager.setSubjectFactory(usual);
    }
  }

  @Override
  public Subject createSubject(SubjectContext context) {
    boolean ofWeb =
        Reflect.is(context.getClass(), "org.apache.shiro.web.subject.WebSubjectContext");
    Object request = ofWeb ? methods.call(context, "getServletRequest") : null;
    Ticket ticket = request == null ? null : Ticket.of(request, issuer, methods);
    if (ticket == null
        || ticket.visitor.hasOwnLogin
        || !(ticket.visitor.user instanceof ShiroUser)) {
      return usual.createSubject(context);
    }
    context.setPrincipals(((ShiroUser) ticket.visitor.user).subject.getPrincipals());
    context.setAuthenticated(true);
    Subject subject = usual.createSubject(context);
    ticket.onEnd(() -> stopSession(subject));
    return subject;
  }

  /** The application's filters may need a real session, so it has one for this request alone. */
  private static void stopSession(Subject subject) {
    try {
      Session session = subject.getSession(false);
      if (session != null) {
        session.stop();
      }
    } catch (RuntimeException hasEnded) {
      Log.MAIN.log(Log.Level.DEBUG, "An endpoint's session had ended already.", hasEnded);
    }
  }
}
