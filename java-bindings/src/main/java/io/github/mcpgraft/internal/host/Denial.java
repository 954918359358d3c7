package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.model.Reflect;
import java.util.regex.Pattern;

/** A refusal because of who calls, which is audited as denied. */
public final class Denial extends ToolException {
  private static final long serialVersionUID = 1L;

  /** What the security frameworks and containers throw when they refuse. */
  private static final Pattern OF_HOST =
      Pattern.compile(
          "org\\.springframework\\.security\\.(access\\.AccessDenied|core\\.Authentication)Exception"
              + "|org\\.apache\\.shiro\\.authz\\.AuthorizationException"
              + "|cn\\.dev33\\.satoken\\.exception\\."
              + "(Not(Login|Permission|Role|Safe|\\w+Auth)|DisableService)Exception"
              + "|(javax|jakarta)\\.(ejb\\.EJBAccess|ws\\.rs\\.(Forbidden|NotAuthorized))Exception");

  /** A refusal in words fit for the caller. */
  public Denial(String shownMessage) {
    super(shownMessage);
  }

  /** Whether a failure is a refusal, ours or one of the host's guards'. */
  public static boolean is(Throwable failure) {
    return Reflect.cause(failure, Denial::isRefusal) != null;
  }

  private static boolean isRefusal(Throwable cause) {
    return Reflect.supertypes(cause.getClass()).stream()
        .anyMatch(type -> type == Denial.class || OF_HOST.matcher(type.getName()).matches());
  }
}
