package io.github.mcpgraft.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.support.InProcessFixture;
import java.security.Principal;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import javax.ws.rs.DefaultValue;
import javax.ws.rs.GET;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.QueryParam;
import javax.ws.rs.WebApplicationException;
import javax.ws.rs.core.Context;
import javax.ws.rs.core.GenericEntity;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.SecurityContext;
import javax.ws.rs.core.UriInfo;
import org.junit.jupiter.api.Test;

/**
 * Resources that are called directly. RESTEasy makes the javax responses, and Jersey the others.
 */
class JaxRsResourcesTest extends InProcessFixture {
  public static class Item {
    public String name = "nut";
    public int stock = 3;
    public String password = "sample";
  }

  @Path("items")
  public static class Items {
    @Context SecurityContext security;

    @GET
    public Response find(@PathParam("id") int id) {
      switch (id) {
        case 1:
          return Response.ok(new Item()).build();
        case 2:
          return Response.ok(
                  new GenericEntity<List<Item>>(Collections.singletonList(new Item())) {})
              .build();
        case 3:
          return Response.status(409)
              .entity(Collections.singletonMap("message", "Sold out"))
              .build();
        case 4:
          throw new WebApplicationException(Response.status(400).entity("No such shelf").build());
        case 5:
          return Response.ok(new byte[] {0, 1, 2}, "application/zip")
              .header("Content-Disposition", "attachment; filename=items.zip")
              .build();
        default:
          return Response.status(404).build();
      }
    }

    @GET
    public String search(
        @QueryParam("q") String text,
        @QueryParam("from") int from,
        @QueryParam("size") @DefaultValue("20") int size,
        @QueryParam("tag") List<String> tags) {
      return text + " " + from + " " + size + " " + tags;
    }

    @GET
    public String who(@Context SecurityContext context) {
      return context.getUserPrincipal().getName()
          + " "
          + context.isUserInRole("clerk")
          + " "
          + context.isUserInRole("admin");
    }

    @GET
    public String where(@Context UriInfo uri) {
      return uri.getPath();
    }

    @GET
    public String mine() {
      Supplier<String> name = () -> security.getUserPrincipal().getName();
      return name.get();
    }
  }

  @jakarta.ws.rs.Path("items")
  public static class NewItems {
    @jakarta.ws.rs.GET
    public jakarta.ws.rs.core.Response find(
        @jakarta.ws.rs.QueryParam("gone") boolean gone,
        @jakarta.ws.rs.core.Context jakarta.ws.rs.core.SecurityContext context) {
      return jakarta.ws.rs.core.Response.status(gone ? 410 : 200)
          .entity("for " + context.getUserPrincipal().getName())
          .build();
    }

    @jakarta.ws.rs.GET
    public jakarta.ws.rs.core.Response export() {
      return jakarta.ws.rs.core.Response.ok("PK".getBytes(UTF_8), "application/zip").build();
    }
  }

  private static final class Clerk implements HostUser {
    @Override
    public Principal principal() {
      return () -> "ann";
    }

    @Override
    public boolean hasAuthority(String role) {
      return role.equals("clerk");
    }

    @Override
    public AutoCloseable enter() {
      return () -> {};
    }
  }

  @Test
  void aResponseGivesItsEntityOrFailsWithItsStatus() {
    serve(
        b ->
            b.readOnlyTools(new Items(), "find")
                .tool("names", new Items(), "find", t -> t.readOnly().outputs("name")));

    assertThat(call("find", "{'id':1}")).isEqualTo("{'name':'nut','stock':3}");
    assertThat(call("names", "{'id':2}")).isEqualTo("[{'name':'nut'}]");
    assertThat(failure("find", "{'id':3}"))
        .isEqualTo("The call failed (HTTP status 409): Sold out");
    assertThat(failure("find", "{'id':4}"))
        .isEqualTo("The call failed (HTTP status 400): No such shelf");
    assertThat(client.call("find", "{\"id\":5}").result().toString())
        .contains("items.zip", "application/zip");
    assertThat(failure("find", "{'id':6}")).isEqualTo("Not found (HTTP status 404).");
    assertThat(failure("find", "{}")).contains("id");
  }

  @Test
  void queryParametersMayBeLeftOut() {
    serve(b -> b.readOnlyTools(new Items(), "search"));

    assertThat(call("search", "{}")).isEqualTo("null 0 20 []");
    assertThat(call("search", "{'q':'a','from':2,'tag':['b']}")).isEqualTo("a 2 20 [b]");
  }

  @Test
  void aContextIsFilledOrRefused() {
    serve(
        b ->
            b.runAs(name -> new Clerk())
                .readOnlyTools(new Items(), "who")
                .readOnlyTools(new NewItems(), "find", "export"));

    assertThat(call("who", "{}")).isEqualTo("ann true false");
    assertThat(call("find", "{}")).isEqualTo("for ann");
    assertThat(failure("find", "{'gone':true}"))
        .isEqualTo("The call failed (HTTP status 410): for ann");
    assertThat(client.call("export", "{}").result().toString()).contains("application/zip");
    assertThat(problems(b -> b.readOnlyTools(new Items(), "where")))
        .contains("comes from the web request");
    assertThat(problems(b -> b.readOnlyTools(new Items(), "mine")))
        .contains("reads the field security", "endpoint(...)");
  }
}
