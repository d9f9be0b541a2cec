@import dev.stackdecoder.service.internal.pages.*
@param Visit visit
@param dev.stackdecoder.service.internal.work.Problem problem
@template.layout(visit = visit, title = "Error", content = @`
  <div class="card narrow fields">
    <h1>Error ${problem.status()}</h1>
    <p class="sentence">${problem.detail()}.</p>
    <a href="/">Back to the groups</a>
  </div>
`)
