package io.github.mcpgraft.satoken;

import cn.dev33.satoken.annotation.SaCheckPermission;
import cn.dev33.satoken.annotation.SaCheckRole;
import cn.dev33.satoken.interceptor.SaInterceptor;
import cn.dev33.satoken.stp.StpInterface;
import cn.dev33.satoken.stp.StpUtil;
import io.github.mcpgraft.spring.EnableMcp;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** An application with Sa-Token, in which alice (1) is an administrator and bob (2) is not. */
@EnableMcp
@EnableAutoConfiguration
class Office implements WebMvcConfigurer {
  public static class Account {
    public long id;
    public String name;
    public int status;
  }

  public static class Staff {
    public Account find(String name) {
      Account account = new Account();
      account.id = Arrays.asList("alice", "bob", "left", "banned").indexOf(name) + 1;
      account.name = name;
      account.status = name.equals("left") ? 1 : 0;
      return account.id == 0 ? null : account;
    }

    Long activeId(String name) {
      Account account = find(name);
      return account == null || account.status != 0 ? null : account.id;
    }
  }

  public static class Desk {
    static volatile String lastToken;

    public String whoAmI() {
      lastToken = StpUtil.getTokenValue();
      return StpUtil.isLogin() ? "user " + StpUtil.getLoginIdAsLong() : "nobody";
    }

    public String kept() {
      whoAmI();
      return ((Account) StpUtil.getTokenSession().get("user")).name
          + " "
          + StpUtil.getSession().get("name");
    }

    public String tenant() {
      return whoAmI() + " of " + StpUtil.getExtra("tenant");
    }

    @SaCheckRole("admin")
    public String byRole() {
      return "opened";
    }

    public String byCode() {
      StpUtil.checkPermission("vault:open");
      return "opened";
    }

    public String becomeAlice() {
      StpUtil.switchTo(1);
      return whoAmI();
    }

    public CompletionStage<Badge> later() {
      return CompletableFuture.supplyAsync(Badge::new);
    }
  }

  public static class Badge {
    public String getViewer() {
      return new Desk().whoAmI();
    }
  }

  @RestController
  public static class Pages {
    @GetMapping("/me")
    public String me() {
      return new Desk().whoAmI();
    }

    @GetMapping("/vault")
    @SaCheckPermission("vault:open")
    public String vault() {
      return "opened";
    }

    @GetMapping("/login")
    public String login(long id) {
      StpUtil.login(id);
      return StpUtil.getTokenValue();
    }
  }

  @Bean
  Pages pages() {
    return new Pages();
  }

  @Bean
  Staff staff() {
    return new Staff();
  }

  @Bean
  Desk desk() {
    return new Desk();
  }

  @Bean
  StpInterface rights() {
    return new StpInterface() {
      @Override
      public List<String> getPermissionList(Object id, String type) {
        return Collections.singletonList(id.toString().equals("1") ? "vault:*" : "admin*");
      }

      @Override
      public List<String> getRoleList(Object id, String type) {
        return Collections.singletonList(id.toString().equals("1") ? "admin" : "staff");
      }
    };
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry
        .addInterceptor(new SaInterceptor(handler -> StpUtil.checkLogin()))
        .excludePathPatterns("/login", "/error");
  }
}
