@param String status
<span class="badge ${status}">${status}</span>
