package io.github.mcpgraft.hosts.war;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.Tool;
import java.io.IOException;
import java.io.InputStream;
import java.util.Date;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import javax.servlet.http.HttpSession;

/** Tools that report what they see of the container. */
public class ShopTools {
  private int count;

  /** A bean, so that a redeploy meets the binder's and the renderer's caches. */
  public static class Parcel {
    public String label;
    public Date sent;
  }

  @Tool(description = "Returns its argument", readOnly = true)
  public Parcel track(Parcel parcel) {
    return parcel;
  }

  @Tool(description = "Returns its argument", readOnly = true)
  public String echo(String text) {
    return text;
  }

  @Tool(description = "Returns its file", readOnly = true)
  public InputStream copy(InputStream file) {
    return file;
  }

  @Tool(description = "Counts its calls", readOnly = true)
  public synchronized int count() {
    return ++count;
  }

  @Tool(description = "The user whom a filter has put in a thread-local", readOnly = true)
  public String whoAmI() {
    return UserFilter.USER.get();
  }

  @Tool(description = "A header of this request", readOnly = true)
  public String tenant(McpContext context) {
    return context.header("x-tenant");
  }

  @Tool(description = "Whether the context class loader is the application's", readOnly = true)
  public boolean ownLoader() {
    return Thread.currentThread().getContextClassLoader() == getClass().getClassLoader();
  }

  @Tool(description = "Answers from another thread", readOnly = true)
  public CompletionStage<String> later() {
    CompletableFuture<String> answer = new CompletableFuture<>();
    new Thread(() -> answer.complete("later")).start();
    return answer;
  }

  @Tool(description = "Writes to the response, as a servlet would", readOnly = true)
  public void page(HttpServletRequest request, HttpServletResponse response, HttpSession session)
      throws IOException {
    session.setAttribute("seen", request.getHeader("X-Tenant"));
    String json =
        String.format(
            "{\"uri\":\"%s\",\"key\":\"%s\",\"seen\":\"%s\",\"body\":%d,\"password\":\"p\"}",
            request.getRequestURI(),
            request.getParameter("api_key"),
            request.getSession().getAttribute("seen"),
            request.getInputStream().read());
    response.setContentType("text/html");
    response.getOutputStream().print(json);
  }
}
