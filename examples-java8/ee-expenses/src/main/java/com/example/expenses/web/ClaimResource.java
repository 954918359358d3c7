package com.example.expenses.web;

import com.example.expenses.Approvals;
import com.example.expenses.Claim;
import com.example.expenses.Claims;
import java.util.List;
import java.util.stream.Collectors;
import javax.enterprise.context.RequestScoped;
import javax.inject.Inject;
import javax.ws.rs.DefaultValue;
import javax.ws.rs.GET;
import javax.ws.rs.POST;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.Produces;
import javax.ws.rs.QueryParam;
import javax.ws.rs.core.MediaType;

/** What the application's pages call. {@code web.xml} keeps approvals for managers. */
@Path("/")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class ClaimResource {
  @Inject private Claims claims;
  @Inject private Approvals approvals;

  /** The purposes of the caller's claims. */
  @GET
  @Path("purposes")
  public List<String> purposes(@QueryParam("containing") @DefaultValue("") String text) {
    return claims.mine().stream()
        .map(Claim::getPurpose)
        .filter(purpose -> purpose.contains(text))
        .collect(Collectors.toList());
  }

  /** Approves a claim. */
  @POST
  @Path("approvals/{id}")
  public void approve(@PathParam("id") long id) {
    approvals.approve(id);
  }
}
