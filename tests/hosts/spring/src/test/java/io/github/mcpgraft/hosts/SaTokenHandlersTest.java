package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import cn.dev33.satoken.SaManager;
import cn.dev33.satoken.annotation.SaCheckSafe;
import cn.dev33.satoken.annotation.handler.SaAnnotationHandlerInterface;
import cn.dev33.satoken.stp.StpUtil;
import cn.dev33.satoken.strategy.SaAnnotationStrategy;
import io.github.mcpgraft.satoken.SaTokenUsers;
import io.github.mcpgraft.support.InProcessFixture;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.AnnotatedElement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SaTokenHandlersTest extends InProcessFixture {
  private final SaAnnotationStrategy strategy = SaAnnotationStrategy.instance;

  @Retention(RetentionPolicy.RUNTIME)
  @interface Founders {}

  public static class Vault {
    @Founders
    public String own() {
      return "opened";
    }

    @SaCheckSafe
    public String unhandled() {
      return "opened";
    }
  }

  @AfterEach
  void restoreHandlers() {
    strategy.removeAnnotationHandler(Founders.class);
    strategy.registerDefaultAnnotationHandler();
  }

  @Test
  void anAnnotationHoldsIfItHasAHandlerAndElseStopsRegistration() {
    SaManager.getConfig().setIsPrint(false).setDataRefreshPeriod(-1);
    strategy.removeAnnotationHandler(SaCheckSafe.class);
    strategy.registerAnnotationHandler(
        new SaAnnotationHandlerInterface<Founders>() {
          @Override
          public Class<Founders> getHandlerAnnotationClass() {
            return Founders.class;
          }

          @Override
          public void checkMethod(Founders mark, AnnotatedElement element) {
            if (StpUtil.getLoginIdAsInt() != 1) {
              throw new IllegalStateException("Founders only");
            }
          }
        });

    serve(b -> b.runAs(SaTokenUsers.from(name -> 1)).readOnlyTools(new Vault(), "own"));
    assertThat(call("own", "{}")).isEqualTo("opened");
    serve(b -> b.runAs(SaTokenUsers.from(name -> 2)).readOnlyTools(new Vault(), "own"));
    assertThat(failure("own", "{}")).isEqualTo("Founders only");
    assertThat(problems(b -> b.noHostIdentity().readOnlyTools(new Vault(), "unhandled")))
        .contains("has @SaCheckSafe");
  }
}
