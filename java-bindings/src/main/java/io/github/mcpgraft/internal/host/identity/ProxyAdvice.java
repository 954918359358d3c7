package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.internal.model.Proxies;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ReflectiveMethodInvocation;
import org.springframework.aop.support.AopUtils;

/** The advice that Spring's proxies, one inside another, put around one method. */
final class ProxyAdvice {
  private static final int MOST_LAYERS = 8;
  private static final String[] SECURITY = {"org.springframework.security.", "org.apache.shiro."};
  private static final RuntimeException PASSED =
      new RuntimeException("The guards let the call pass.", null, false, false) {
        private static final long serialVersionUID = 1L;
      };

  private final List<PointcutAdvisor> advisors = new ArrayList<>();
  private final List<Object> guards = new ArrayList<>();
  private final Object proxy;
  private final Method method;
  private Object target;

  /** The advice that applies to this method; none if the object is no proxy of Spring's. */
  ProxyAdvice(Object proxy, Method method) {
    this.proxy = proxy;
    this.method = method;
    target = proxy;
    int layers = Modifier.isStatic(method.getModifiers()) ? 0 : MOST_LAYERS;
    for (; layers > 0 && target instanceof Advised; layers--) {
      Advised layer = (Advised) target;
      for (Advisor advisor : layer.getAdvisors()) {
        if (advisor instanceof PointcutAdvisor
            && applies((PointcutAdvisor) advisor, method, AopUtils.getTargetClass(layer))) {
          advisors.add((PointcutAdvisor) advisor);
          if (isOf(advisor, SECURITY) && isInterceptor(advisor.getAdvice())) {
            guards.add(advisor.getAdvice());
          }
        }
      }
      target = behind(layer);
    }
  }

  private static Object behind(Advised layer) {
    try {
      Object inner = layer.getTargetSource().getTarget();
      layer.getTargetSource().releaseTarget(inner);
      return inner;
    } catch (Exception scopeIsNotActive) {
      return null;
    }
  }

  private static boolean applies(PointcutAdvisor advisor, Method method, Class<?> type) {
    Pointcut pointcut = advisor.getPointcut();
    return pointcut.getClassFilter().matches(type)
        && pointcut.getMethodMatcher().matches(method, type);
  }

  private static boolean isInterceptor(Object advice) {
    return Reflect.is(advice.getClass(), "org.aopalliance.intercept.MethodInterceptor");
  }

  private static boolean isOf(Advisor advisor, String... libraries) {
    return Reflect.supertypes(Proxies.userClass(advisor.getAdvice().getClass())).stream()
        .anyMatch(type -> Reflect.startsWithAny(type.getName(), libraries));
  }

  /**
   * Whether some advice is there because of this annotation. Being a proxy proves nothing, nor does
   * a security advice, as each kind of annotation is switched on by itself. So the advice's own
   * pointcut is shown a method that has only this annotation, and one that has none.
   */
  boolean enforces(GuardMark mark) {
    Class<?> marked = probe(mark.type(), mark.ofClass, true);
    Class<?> plain = probe(mark.type(), mark.ofClass, false);
    for (PointcutAdvisor advisor : advisors) {
      // An application's aspect on a framework's annotation usually just logs or takes notes.
      boolean ofFramework = mark.isIn(SECURITY) || mark.isIn("javax.", "jakarta.");
      if ((!ofFramework || isOf(advisor, SECURITY))
          && !overlooks(advisor, mark)
          && applies(advisor, marked.getDeclaredMethods()[0], marked)
          && !applies(advisor, plain.getDeclaredMethods()[0], plain)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The pointcuts of {@code @EnableMethodSecurity} match an annotation on the object's class, but
   * its checks may look only at the class that declares the method, and then let everybody in.
   */
  private boolean overlooks(Advisor advisor, GuardMark mark) {
    if (!mark.ofClass
        || !isOf(
            advisor,
            "org.springframework.security.authorization.method.",
            "org.springframework.security.config.")) {
      return false;
    }
    Method specific =
        AopUtils.getMostSpecificMethod(
            method, target == null ? AopUtils.getTargetClass(proxy) : target.getClass());
    return !((Class<?>) mark.place).isAssignableFrom(specific.getDeclaringClass());
  }

  private static Class<?> probe(Class<? extends Annotation> mark, boolean onClass, boolean marked) {
    String name = marked ? "MarkedProbe" : "PlainProbe";
    ClassWriter type = new ClassWriter(0);
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_ABSTRACT;
    type.visit(Opcodes.V1_8, access, name, null, "java/lang/Object", null);
    MethodVisitor method = type.visitMethod(access, "probe", "()V", null, null);
    if (marked) {
      String descriptor = Type.getDescriptor(mark);
      AnnotationVisitor annotation =
          onClass
              ? type.visitAnnotation(descriptor, true)
              : method.visitAnnotation(descriptor, true);
      Method value = Reflect.method(mark, "value");
      if (value != null && value.getReturnType() == String.class) {
        annotation.visit("value", "true");
      } else if (value != null && value.getReturnType() == String[].class) {
        AnnotationVisitor items = annotation.visitArray("value");
        items.visit(null, "probe");
        items.visitEnd();
      }
      annotation.visitEnd();
    }
    byte[] bytes = type.toByteArray();
    return new ClassLoader(mark.getClassLoader()) {
      Class<?> define() {
        return defineClass(name, bytes, 0, bytes.length);
      }
    }.define();
  }

  /** Whether Spring Security's or Shiro's advice applies. */
  boolean hasGuards() {
    return !guards.isEmpty();
  }

  /** Runs that advice alone, up to where it would call the method. It throws if it refuses. */
  void rehearse(Object[] arguments) {
    Class<?> type = target == null ? method.getDeclaringClass() : target.getClass();
    try {
      new ReflectiveMethodInvocation(proxy, target, method, arguments.clone(), type, guards) {
        @Override
        protected Object invokeJoinpoint() {
          throw PASSED;
        }
      }.proceed();
    } catch (Throwable outcome) {
      if (outcome != PASSED) {
        throw Reflect.rethrow(outcome);
      }
    }
  }
}
