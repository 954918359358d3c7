package io.github.mcpgraft.internal.model;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Recognises Spring MVC's controllers, by the names of their annotations. */
public final class Controllers {
  private static final String WEB = "org.springframework.web.";
  private static final String BIND = WEB + "bind.annotation.";

  private Controllers() {}

  /** Whether this class is a controller. */
  public static boolean isController(Class<?> type) {
    return hasMark(type, "org.springframework.stereotype.Controller");
  }

  /** The controller that this object is or stands for, or null if it is none. */
  public static Class<?> classOf(Object target) {
    Class<?> type = Proxies.realClass(target);
    return isController(type) ? type : null;
  }

  /** Whether a controller's method names a page, whose data is in the model. */
  public static boolean rendersView(Class<?> controller, Method method) {
    String returned = method.getReturnType().getName();
    return isController(controller)
        && (returned.equals(WEB + "servlet.ModelAndView")
            || (method.getReturnType() == String.class
                && !HostClasses.marked(method.getAnnotations(), BIND + "ResponseBody")
                && !hasMark(controller, BIND + "ResponseBody")));
  }

  /** The methods that MVC would run ahead of each of this controller's handlers. */
  public static List<String> binders(Class<?> controller) {
    List<String> binders = new ArrayList<>();
    for (Class<?> type = controller; type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        for (String mark : new String[] {"InitBinder", "ModelAttribute"}) {
          if (HostClasses.marked(method.getAnnotations(), BIND + mark)) {
            binders.add("@" + mark + " " + type.getSimpleName() + "." + method.getName());
          }
        }
      }
    }
    binders.sort(null);
    return binders;
  }

  private static boolean hasMark(Class<?> type, String mark) {
    return type != null && HostClasses.marked(Annotated.ofClass(type).toArray(), mark);
  }
}
